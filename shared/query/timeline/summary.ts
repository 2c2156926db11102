import { isStateful, type GraphNode } from '../../schema/graph';
import { isReread } from '../../trace/reader/reads';
import type { Run } from '../../trace/reader/run';
import { percentilesOf, type Percentiles } from './percentiles';
import { rowsOf } from './rows';
import { indexesIn, lengthOfRange, type Range } from './viewport';

/** What holds for the rows that reached a node in a stretch of processing time. */
export interface Summary {
  receptions: number;
  /** Dropped, and not taken back by a crash. Absent at a node that holds no state, and so drops nothing. */
  lost?: number;
  /** Of each row's first coming: one that is read again after a crash is not that late. */
  delays?: Percentiles;
}

export function summaryOf(run: Run, node: GraphNode, key: string | undefined, processing: Range): Summary {
  const { all, lost } = rowsOf(run, node, key);
  const range = indexesIn(run, all.frame, processing);
  return {
    receptions: lengthOfRange(range),
    lost: isStateful(node) ? lengthOfRange(indexesIn(run, lost.frame, processing)) : undefined,
    delays: percentilesOf(range, (place) =>
      isReread(run, all.record(place), all.frame.at(place)) ? NaN : all.delay(place),
    ),
  };
}
