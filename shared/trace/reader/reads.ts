import { memo } from '../../base/memo';
import type { GraphNode } from '../../schema/graph';
import { NEVER } from '../frames';
import type { SourceRecords } from '../records';
import type { NodeReader } from './node-reader';
import type { Run } from './run';

const firstReadsIn = memo(({ received }: NodeReader, { first, events }: SourceRecords): Int32Array => {
  const frames = new Int32Array(events.table.length).fill(NEVER);
  for (let read = received.length - 1; read >= 0; read--)
    frames[received.record.at(read) - first] = received.frame.at(read);
  return frames;
});

/** The frame in which a source's row was first read; `NEVER` if it was not. */
export function firstReadOf(run: Run, row: number): number {
  const source = run.records.sourceOf(row)!;
  return firstReadsIn(run.of(run.makerOf(row)), source)[row - source.first]!;
}

/** Whether a record that comes in a frame is of a row that was read before a crash too. */
export function isReread(run: Run, record: number, frame: number): boolean {
  if (run.attempts.length === 1) return false;
  const origin = run.records.origin(record);
  return (
    run.records.sourceOf(origin) !== undefined && firstReadOf(run, origin) < run.attemptAt(frame).started
  );
}

const unreadIn = memo((reader: NodeReader, source: SourceRecords): number[] => {
  const frames = firstReadsIn(reader, source);
  return Array.from(
    source.events.order.filter((row) => frames[row] === NEVER),
    (row) => source.first + row,
  );
});

/** The rows that a source never read, in order of arrival. */
export function unreadRowsOf(run: Run, source: GraphNode): readonly number[] {
  return unreadIn(run.of(source), run.records.sourceAt(source));
}
