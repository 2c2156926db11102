import type { Outcome } from '../../shared/protocol/host';
import { host } from '../state/host';
import { tell, tellProblem } from '../ui/Toasts';
import { chooseFile } from './choose-file';
import { fileName } from './paths';

type Content = string | Uint8Array;

/** Whether it was done. If it was refused, the user is told why. */
export function succeeded<T>(outcome: Outcome<T>): outcome is { status: 'done'; value: T } {
  if (outcome.status === 'refused') for (const problem of outcome.problems) tellProblem(problem);
  return outcome.status === 'done';
}

/** Asks where, writes, and says how it went. Content that is costly to make is made once a path is chosen. */
export async function saveAs(
  { title, name, extensions }: { title: string; name: string; extensions: string[] },
  content: Content | (() => Promise<Content | undefined>),
): Promise<boolean> {
  const path = await chooseFile({ mode: 'save', title, extensions, near: name });
  if (path === undefined) return false;
  const made = typeof content === 'function' ? await content() : content;
  if (made === undefined || !succeeded(await host.writeFile(path, made))) return false;
  tell(`Saved ${fileName(path)}`);
  return true;
}
