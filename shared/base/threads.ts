import { asPart, type Work } from './work';

/** Pieces of work that depend on none of the others. What they give must survive a structured clone. */
export type Parts<Result> = readonly (() => Work<Result>)[];

/** Work that several threads can share. Each makes the same list of parts for itself, from plain `params`. */
export interface Task<Params, Result> {
  /** Its key in the table of `main/host/thread.ts`. */
  name: string;
  params: Params;
  /** The list of the thread that asks, which may have much of it at hand. */
  parts: Work<Parts<Result>>;
  /** The most threads that it can keep busy, besides the one that asks. */
  helpers: number;
}

/** Gives the results of a task's parts, in order, or throws what the first to fail throws. */
export type Spread = <Params, Result>(task: Task<Params, Result>) => Work<Result[]>;

/** Does every part on this thread. */
export function* inTurn<Result>({ parts }: Pick<Task<unknown, Result>, 'parts'>): Work<Result[]> {
  const all = yield* parts;
  const results: Result[] = [];
  for (const [index, part] of all.entries())
    results.push(yield* asPart(part(), undefined, index, all.length));
  return results;
}
