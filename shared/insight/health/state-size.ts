import { memo } from '../../base/memo';
import { aggregateFields, holdsWindows, type GraphNode } from '../../schema/graph';
import type { Entries } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';

/** A time, a count or an aggregate's value. */
export const NUMBER_BYTES = 8;
const SAMPLE = 64;

/** For the screen and the docs. */
export const HOW_SIZE_IS_ESTIMATED =
  'Sizes are estimates: a key and a kept record take the length of their JSON, and each timer, window bound, aggregate and offset takes 8 bytes. The values inside a distinct count and the overhead of a state backend are left out.';

const bytesIn = memo((entries: Entries, run: Run, node: GraphNode): number => {
  const samples = Math.min(SAMPLE, entries.length);
  let bytes = 0;
  for (let sample = 0; sample < samples; sample++) {
    const entry = Math.floor((sample * entries.length) / samples);
    bytes +=
      NUMBER_BYTES +
      run.keys
        .valuesOf(entries.key.at(entry))
        .reduce<number>((sum, part) => sum + JSON.stringify(part).length, 0);
    if (holdsWindows(node)) bytes += NUMBER_BYTES * (2 + aggregateFields(node).length);
    else if (node.type.state!.holds === 'record')
      bytes += JSON.stringify(run.records.row(entries.record.at(entry))).length;
  }
  return samples === 0 ? 0 : Math.round(bytes / samples);
});

/** The mean size of a node's windows or kept records, over an even sample of them. */
export function bytesPerEntry(run: Run, node: GraphNode): number {
  return bytesIn(run.of(node).entries, run, node);
}

/** The mean size of the sources' first rows. It stands for that of any record in a queue. */
export const bytesPerRow = memo(({ records }: Run): number => {
  const sizes = records.sources.flatMap(({ first, events }) =>
    Array.from(events.order.subarray(0, SAMPLE), (row) => JSON.stringify(records.row(first + row)).length),
  );
  return Math.round(sizes.reduce((sum, size) => sum + size, 0) / sizes.length);
});
