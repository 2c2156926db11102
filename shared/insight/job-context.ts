import { BadInput } from '../base/problem';
import type { Loader } from '../input/loader';
import type { Run } from '../trace/reader/run';

export interface JobContext {
  /** Reads sources relative to the open pipeline file, from rows already read where it can. */
  loader: Loader;
  /** A run that the host still holds. */
  run(ticket: number): Run | undefined;
  /** Keeps runs of its own for queries, in place of those that the job before it kept. */
  hold: (runs: ReadonlyMap<number, Run>) => void;
}

export function heldRun(context: JobContext, ticket: number): Run {
  const run = context.run(ticket);
  if (!run) throw new BadInput({ message: 'The pipeline has changed meanwhile. Try again.' });
  return run;
}
