import { parsePipeline } from '../../shared/graph/file';
import { filesOf } from '../../shared/graph/source-files';
import { outcomeOf, refusal } from '../../shared/protocol/host';
import { pathOfDropped } from '../state/host';
import { tellProblem } from '../ui/Toasts';
import { isDesktop } from './choose-file';
import { replaceDocument } from './gate';
import { openPath } from './opening';
import { isAbsolute } from './paths';
import { succeeded } from './save-as';

/** Also with the " (1)" that a browser adds to a second download. */
export function isPipelineFile({ name }: { name: string }): boolean {
  return /\.tidemark(?: ?\(\d+\))?\.json$/i.test(name);
}

/** Opens a pipeline file that was dropped on the window. A browser tells no path, so there it opens as a copy. */
export async function openDropped(file: File): Promise<boolean> {
  if (isDesktop()) {
    const path = await pathOfDropped(file);
    return succeeded(path) && openPath(path.value);
  }
  const text = await file.text().catch(() => undefined);
  const read =
    text === undefined
      ? refusal({ message: 'It could not be read.' })
      : await outcomeOf(async () => parsePipeline(text));
  if (read.status === 'refused') for (const problem of read.problems) problem.file = file.name;
  if (!succeeded(read) || !(await replaceDocument({ pipeline: read.value, unsaved: false }))) return false;
  if (!filesOf(read.value).every(isAbsolute)) {
    const message =
      'A browser does not tell which folder this came from, so its event files are looked for where Tidemark was started. Use Open… to read those beside it.';
    tellProblem({ file: file.name, message });
  }
  return true;
}
