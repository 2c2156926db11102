import { memo } from '../base/memo';
import { firstIndex } from '../base/search';
import { NEVER } from './frames';
import type { NodeLog } from './node-log';
import type { SourceRecords } from './records';
import type { Run } from './run';
import type { WatermarkLog } from './watermark-log';

const firstReadsIn = memo(({ taken }: NodeLog, { first, events }: SourceRecords): Int32Array => {
  const frames = new Int32Array(events.table.length).fill(NEVER);
  for (let read = taken.frame.length - 1; read >= 0; read--)
    frames[taken.record.at(read) - first] = taken.frame.at(read);
  return frames;
});

/** The frame in which a source's row was first read; `NEVER` if it was not. */
export function firstReadOf(run: Run, row: number): number {
  const source = run.records.sourceOf(row)!;
  return firstReadsIn(run.logs[source.node]!, source)[row - source.first]!;
}

/** Where a record is in a node's `taken`, the last time that it came at or before a frame; -1 if it had not. */
export function lastTakeOf({ taken }: NodeLog, record: number, frame: number): number {
  const end = taken.frame.countUpTo(frame);
  return end === 0 ? -1 : taken.record.view().lastIndexOf(record, end - 1);
}

/** The first frame from `from` on, in the same attempt, at which a node's watermark is at least `value`; else `NEVER`. */
export function frameReaching(run: Run, log: WatermarkLog, value: number, from: number): number {
  if (log.at(from).value >= value) return from;
  const end = log.frame.countUpTo(run.attemptAt(from).crashed - 1);
  const index = firstIndex(log.frame.countUpTo(from), end, (at) => log.value.at(at) >= value);
  return index < end ? log.frame.at(index) : NEVER;
}
