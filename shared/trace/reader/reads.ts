import { memo } from '../../base/memo';
import type { GraphNode } from '../../schema/graph';
import { NEVER } from '../frames';
import type { SourceRecords } from '../records';
import type { NodeReader } from './node-reader';
import type { Run } from './run';

/** By source row, the frame in which a node first had it. */
const firstFramesIn = memo(({ received }: NodeReader, { records }: Run): Int32Array => {
  const frames = new Int32Array(records.sourceRows).fill(NEVER);
  for (let index = received.length - 1; index >= 0; index--) {
    const origin = records.origin(received.record.at(index));
    if (origin < records.sourceRows) frames[origin] = received.frame.at(index);
  }
  return frames;
});

/** The frame in which a source's row was first read; `NEVER` if it was not. */
export function firstReadOf(run: Run, row: number): number {
  return firstFramesIn(run.of(run.makerOf(row)), run)[row]!;
}

/** Whether a record that comes in a frame is of a row that was read before a crash too, or that reached `node` before it. */
export function isReread(run: Run, record: number, frame: number, node?: GraphNode): boolean {
  if (run.attempts.length === 1) return false;
  const origin = run.records.origin(record);
  if (!run.records.sourceOf(origin)) return false;
  return firstFramesIn(run.of(node ?? run.makerOf(origin)), run)[origin]! < run.attemptAt(frame).started;
}

const unreadIn = memo((reader: NodeReader, run: Run, source: SourceRecords): number[] => {
  const frames = firstFramesIn(reader, run);
  return Array.from(
    source.events.order.filter((row) => frames[source.first + row] === NEVER),
    (row) => source.first + row,
  );
});

/** The rows that a source never read, in order of arrival. */
export function unreadRowsOf(run: Run, source: GraphNode): readonly number[] {
  return unreadIn(run.of(source), run, run.records.sourceAt(source));
}
