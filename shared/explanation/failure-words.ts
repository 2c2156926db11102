import type { Problem } from '../base/problem';
import { count } from '../base/words';
import type { RestartLoop } from '../trace/job-events';
import type { Run } from '../trace/reader/run';
import { namingOf } from './naming';

// A job goes down by a fault of the user's, or for a failed checkpoint. Only the first is called a crash.
// `frame` is the one in which it went down.

export function failureNoun(run: Run, frame: number): 'crash' | 'restart' {
  return run.attemptAt(frame).failedCheckpoint === undefined ? 'crash' : 'restart';
}

/** `the crash at 12:00:05`, or `the restart for failed checkpoint 3 at 12:00:05`. */
export function failureAt(run: Run, frame: number): string {
  const { failedCheckpoint } = run.attemptAt(frame);
  const cause =
    failedCheckpoint === undefined
      ? ''
      : ` for failed checkpoint ${run.checkpoints[failedCheckpoint]!.number}`;
  return `the ${failureNoun(run, frame)}${cause} at ${namingOf(run).at(frame)}`;
}

/** What follows "a restart loop": how far it has come, and why the run ends there. */
export function loopVerdict({ restarts, endless }: RestartLoop): string {
  const outlook = endless
    ? 'it would go on so for ever'
    : 'Tidemark cannot tell whether it would ever get out';
  return `${count(restarts, 'restart')} in a row got the job no further, and ${outlook}`;
}

/** For whoever needs the results of a whole run. */
export function loopProblem(loop: RestartLoop): Problem {
  return {
    message: `Checkpoints time out, and the run ends in a restart loop: ${loopVerdict(loop)}. Mend that first.`,
  };
}

/** Such as `no failed checkpoint is tolerated`. */
export function toleranceOf({ graph }: Run): string {
  const { tolerableFailures: most } = graph.run;
  return most === 0
    ? 'no failed checkpoint is tolerated'
    : `only ${count(most, 'failed checkpoint')} in a row ${most === 1 ? 'is' : 'are'} tolerated`;
}
