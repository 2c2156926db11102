import { say, toned } from '../../../base/sentence';
import { count, formatNumber } from '../../../base/words';
import type { Batch } from '../../../trace/job-events';
import type { Run } from '../../../trace/reader/run';
import { about, markFor, type Arrival, type Held, type Lead } from './lead';

/** The run of a batch job that a frame is in. Spark's batches share their state, and so are no cause. */
function batchAt({ graph, batches }: Run, frame: number): Batch | undefined {
  return graph.run.engine === 'batch' ? batches.findLast(({ started }) => started <= frame) : undefined;
}

/** That a batch over all history wrote a result, and a later one, with more rows, did not. */
export function leftOver(held: Held, written: number): Lead | undefined {
  const { run } = held;
  const [own, last] = [batchAt(run, written), run.batches.at(-1)!];
  if (!own || own === last || run.graph.run.scope !== 'all') return undefined;
  return {
    ...held,
    says: say`this is ${toned('late', 'left over')} from batch ${own.number}, which had only ${formatNumber(own.rows)} of the ${count(last.rows, 'row')}; the last batch has no such result`,
    mark: markFor(held),
  };
}

/** That a record was not in the batch in which something else, of this name, was at a frame. */
export function inOtherBatch(arrival: Arrival, frame: number, name: string): Lead | undefined {
  const [own, other] = [batchAt(arrival.run, arrival.reception.frame), batchAt(arrival.run, frame)];
  if (!own || own.number === other!.number) return undefined;
  return about(
    arrival,
    say`is in batch ${own.number} and ${name} in batch ${other!.number}, and each batch starts from nothing`,
  );
}
