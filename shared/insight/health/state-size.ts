import { memo } from '../../base/memo';
import { dedupe } from '../../nodes/dedupe/type';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import type { Entries } from '../../trace/entries';
import type { Run } from '../../trace/run';

/** A time, a count or an aggregate's value. */
export const NUMBER_BYTES = 8;
const SAMPLE = 64;

/** For the screen and the docs. */
export const HOW_SIZE_IS_ESTIMATED =
  'Sizes are estimates: a key and a kept record take the length of their JSON, and each timer, window bound, aggregate and offset takes 8 bytes. The values inside a distinct count and the overhead of a state backend are left out.';

const bytesIn = memo((entries: Entries, run: Run, node: GraphNode): number => {
  const taken = Math.min(SAMPLE, entries.length);
  let bytes = 0;
  for (let sample = 0; sample < taken; sample++) {
    const entry = Math.floor((sample * entries.length) / taken);
    bytes +=
      NUMBER_BYTES +
      run.keys
        .valuesOf(entries.key.at(entry))
        .reduce<number>((sum, part) => sum + JSON.stringify(part).length, 0);
    if (isA(node, window)) bytes += NUMBER_BYTES * (2 + node.settings.aggregates.length);
    else if (!isA(node, dedupe) && entries.record.at(entry) >= 0)
      bytes += JSON.stringify(run.records.row(entries.record.at(entry))).length;
  }
  return taken === 0 ? 0 : Math.round(bytes / taken);
});

/** The mean size of a node's windows or kept records, over an even sample of them. */
export function bytesPerEntry(run: Run, node: GraphNode): number {
  return bytesIn(run.logs[node.index]!.entries, run, node);
}
