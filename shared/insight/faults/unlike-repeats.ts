import { memo } from '../../base/memo';
import { isSameValue } from '../../base/same-value';
import type { Row } from '../../base/values';
import { replaysOf } from '../../query/repeats';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';

/** A sink's repeats that have other values than their first showing, each with that earlier write. */
export const unlikeRepeats = memo(
  ({ node, received }: NodeReader, run: Run): [again: number, first: number][] => {
    const rowOf = (write: number): Row => run.records.row(received.record.at(write));
    return [...replaysOf(run, node).repeats].filter(
      ([again, first]) => !isSameValue(rowOf(first), rowOf(again)),
    );
  },
);
