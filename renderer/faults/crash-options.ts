import { create } from 'zustand';
import { formatDuration, SECOND } from '../../shared/base/duration';
import type { Problem } from '../../shared/base/problem';
import { ownDowntime } from '../../shared/insight/faults/faults';
import type { Pipeline } from '../../shared/schema/pipeline';
import { readSettings } from '../../shared/schema/read-settings';
import { runSettings } from '../../shared/schema/run-settings';
import type { Setting, Settings } from '../../shared/schema/settings';
import { useDocument } from '../state/document';
import { tellProblem } from '../ui/Toasts';

export interface CrashOptions {
  downFor: number;
  parallelism?: number;
}

/** Long enough to see on a timeline. */
const USUAL_DOWNTIME = 10 * SECOND;

const { downFor, parallelism } = (runSettings.faults.about.control as { settings: Settings }).settings;

/** What the user typed behind the button's arrow. It holds for every way to crash the job. */
export const useCrashOptions = create<{ written: object }>(() => ({ written: {} }));

export function crashForm(
  pipeline: Pipeline,
  written: object,
): { settings: Settings; parsed?: CrashOptions; problems: Problem[] } {
  const settings = {
    downFor: (downFor as Setting<number>).or(formatDuration(ownDowntime(pipeline) ?? USUAL_DOWNTIME)),
    parallelism: parallelism as Setting<number | undefined>,
  };
  return { settings, ...readSettings(settings, written) };
}

/** Undefined, and the user is told why, if what they typed cannot be used. */
export function crashOptions(): CrashOptions | undefined {
  const { parsed } = crashForm(useDocument.getState().pipeline, useCrashOptions.getState().written);
  if (!parsed) tellProblem({ message: 'Correct the options behind the arrow of Crash here first.' });
  return parsed;
}
