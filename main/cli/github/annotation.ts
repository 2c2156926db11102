import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Severity } from '../../../shared/explanation/finding';
import { isInside } from '../../host/disk';
import { printable, write, type NamedBadInput } from '../output';
import { placesIn, type Span } from './places';

export interface Annotation {
  /** GitHub has the same three levels as findings. */
  severity: Severity;
  title: string;
  lines: readonly string[];
  file?: string;
  span?: Span;
}

/** The runner decodes just these: the first set in a message, and the second in a property. */
const [IN_MESSAGE, IN_PROPERTY] = [/[%\r\n]/g, /[%\r\n:,]/g];

/** Prints a workflow command, which GitHub Actions shows at its place in a pull request. */
export function annotate({ severity, title, lines, file, span }: Annotation): Promise<void> {
  const properties = Object.entries({ file: file && pathInRepository(resolve(file)), ...span, title })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${printable(String(value).replace(IN_PROPERTY, encodeURIComponent))}`);
  const message = lines.map(printable).join('\n').replace(IN_MESSAGE, encodeURIComponent);
  return write([`::${severity} ${properties.join(',')}::${message}\n`]);
}

export function annotateBadInput(
  { message, excerpt, original }: NamedBadInput,
  file?: string,
): Promise<void> {
  const span = file === undefined ? undefined : placesIn(file)(original);
  return annotate({ severity: 'error', title: 'bad-input', lines: [message, ...excerpt], file, span });
}

/** GitHub names a file from the root of its repository, whichever folder a step works in. */
function pathInRepository(path: string): string {
  const checkouts = foldersAbove(path).filter((folder) => existsSync(join(folder, '.git')));
  const workspace = process.env.GITHUB_WORKSPACE;
  // The repository may be checked out into a folder of the workspace, and may have submodules.
  const root =
    workspace && isInside(workspace, path)
      ? (checkouts.findLast((folder) => !isInside(folder, workspace)) ?? workspace)
      : (checkouts[0] ?? '.');
  return relative(root, path).replaceAll(sep, '/');
}

/** The nearest first. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}
