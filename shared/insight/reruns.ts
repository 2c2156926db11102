import { inTurn, type Parts } from '../base/threads';
import type { Work } from '../base/work';
import { prepareRun } from '../engine/run';
import type { Loader } from '../input/loader';
import type { Pipeline } from '../schema/pipeline';
import { rowCount } from '../trace/run-input';

/** In rows × runs. Less is over before another thread has started. */
const WORTH_THREADS = 300_000;

/** Runs of edited copies of a pipeline, none of which needs another's result. */
export interface Reruns<Params, Result> {
  /** By which `main/host/reruns.ts` finds them for another thread. */
  kind: string;
  parts: (loader: Loader, params: Params) => Work<Parts<Result>>;
}

interface Setting<Result> {
  loader: Loader;
  /** One that has the rows of the reruns. */
  pipeline: Pipeline;
  /** About how many there are. */
  runs: number;
  /** The parts as this thread has them, if it has a shorter way to those. */
  here?: Work<Parts<Result>>;
}

/** Makes the reruns, on every core if that pays. */
export function* rerun<Params, Result>(
  { kind, parts: partsOf }: Reruns<Params, Result>,
  params: Params,
  { loader, pipeline, runs, here: parts = partsOf(loader, params) }: Setting<Result>,
): Work<Result[]> {
  // This reads the rows too, so that they are there to be lent.
  if (!loader.spread || runs < 2 || runs * rowCount(yield* prepareRun(pipeline, loader)) < WORTH_THREADS)
    return yield* inTurn({ parts });
  return yield* loader.spread({ name: 'reruns', params: { kind, params }, parts, helpers: runs - 1 });
}
