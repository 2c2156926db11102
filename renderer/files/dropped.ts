import { parsePipeline } from '../../shared/graph/file';
import { filesOf } from '../../shared/graph/source-files';
import { outcomeOf, refusal, type Outcome } from '../../shared/protocol/host';
import { pathOfDropped } from '../state/host';
import { tellProblem } from '../ui/Toasts';
import { isDesktop } from './choose-file';
import { replaceDocument } from './gate';
import { openPath } from './opening';
import { isAbsolute } from './paths';

const refusals: (() => void)[] = [];

/** Whether a dropped file was taken. If it was refused, the user is told why until they give another. */
export function wasTaken<T>(outcome: Outcome<T>): outcome is { status: 'done'; value: T } {
  if (outcome.status === 'refused') refusals.push(...outcome.problems.map(tellProblem));
  return outcome.status === 'done';
}

export function forgetRefusals(): void {
  for (const dismiss of refusals.splice(0)) dismiss();
}

/** Also with the " (1)" that a browser adds to a second download. */
export function isPipelineFile({ name }: { name: string }): boolean {
  return /\.tidemark(?: ?\(\d+\))?\.json$/i.test(name);
}

/** Opens a pipeline file that was dropped on the window. A browser tells no path, so there it opens as a copy. */
export async function openDropped(file: File): Promise<boolean> {
  if (isDesktop()) {
    const path = await pathOfDropped(file);
    return wasTaken(path) && openPath(path.value);
  }
  const text = await file.text().catch(() => undefined);
  const read =
    text === undefined
      ? refusal({ message: 'It could not be read.' })
      : await outcomeOf(async () => parsePipeline(text));
  if (read.status === 'refused') for (const problem of read.problems) problem.file = file.name;
  if (!wasTaken(read) || !(await replaceDocument({ pipeline: read.value, unsaved: false }))) return false;
  if (!filesOf(read.value).every(isAbsolute)) {
    const message =
      'A browser does not tell which folder this came from, so its event files are looked for where Tidemark was started. Use Open… to read those beside it.';
    tellProblem({ file: file.name, message });
  }
  return true;
}
