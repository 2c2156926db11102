import { memo } from '../../base/memo';
import type { GraphNode } from '../../schema/graph';
import { NEVER } from '../../trace/frames';
import { Keys } from '../../trace/keys';
import { NO_WRITE } from '../../trace/logs/writes';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { idFieldsOf, type SinkNode, type SinkSettings } from './type';

/** What ended a write's time in view, or kept it out of view. */
export const Ending = {
  None: 0,
  /** Its transaction was rolled back by a crash. */
  Aborted: 1,
  /** Its transaction was older than the timeout at its commit. */
  Expired: 2,
  /** The webhook's receiver had seen its key. */
  Ignored: 3,
  /** A later write took its row. */
  Overwritten: 4,
  /** A retraction deleted its row, or it is that retraction. */
  Deleted: 5,
  /** It is the first half of an update, which the write of the new row makes needless. */
  Superseded: 6,
} as const;
export type Ending = (typeof Ending)[keyof typeof Ending];

/** What became of each of a sink's writes outside the job. Indexed as the sink's receptions is. */
export interface Deliveries {
  /** The frame from which a reader sees it, if ever. */
  shown: Int32Array;
  /** The frame from which a reader has seen its row: for an overwrite, that of the row's first write. */
  rowShown: Int32Array;
  ending: Uint8Array;
  /** The frame of its ending. */
  ended: Int32Array;
}

/** A small number for the id of each write. None if the outside world tells no writes apart. */
function idsOf(
  { records }: Run,
  { received }: NodeReader,
  { settings, stream }: SinkNode,
): [ids: Int32Array, count: number] {
  const readers = idFieldsOf(settings, stream).map((field) => records.reader(field));
  const keys = new Keys();
  const ids = new Int32Array(settings.delivery === 'idempotent' || readers.length > 0 ? received.length : 0);
  for (let write = 0; write < ids.length; write++) ids[write] = keys.of(readers, received.record.at(write));
  return [ids, keys.count];
}

/**
 * Whether a retraction is only the first half of an update: its id gets a new row in the same frame or, for a `-U`,
 * at the same instant. A pane's retraction is a delete of its own, as in the Dataflow model.
 */
function isFirstHalf(
  { records, frames }: Run,
  { received }: NodeReader,
  write: number,
  next: number,
): boolean {
  const record = received.record.at(write);
  if (next === NO_WRITE || records.isRetraction(received.record.at(next)) || records.pane(record))
    return false;
  const [from, to] = [received.frame.at(write), received.frame.at(next)];
  return from === to || (records.change(record) === '-U' && frames.at.at(from) === frames.at.at(to));
}

const deliveriesIn = memo((log: NodeReader, run: Run, node: GraphNode): Deliveries => {
  const settings = node.settings as SinkSettings;
  const frames = log.received.frame.view();
  const shown = Int32Array.from(frames);
  const rowShown = settings.delivery === 'idempotent' ? shown.slice() : shown;
  const ending = new Uint8Array(frames.length);
  const ended = new Int32Array(frames.length).fill(NEVER);
  const end = (write: number, how: Ending, frame: number): void => {
    ending[write] = how;
    ended[write] = frame;
  };

  for (const { writes, outcome, settled } of log.transactions) {
    for (const write of writes) {
      if (!settings.readUncommitted) shown[write] = outcome === 'committed' ? settled : NEVER;
      if (outcome === 'aborted') end(write, Ending.Aborted, settled);
      if (outcome === 'expired') end(write, Ending.Expired, settled);
    }
  }

  const isKeyed = settings.delivery === 'idempotent';
  const [ids, count] = idsOf(run, log, node as SinkNode);
  // By id, the write that shows; and by write, the next with its id.
  const [latest, next] = [new Int32Array(count).fill(NO_WRITE), new Int32Array(ids.length)];
  for (let write = ids.length - 1; write >= 0; write--) {
    next[write] = latest[ids[write]!]!;
    latest[ids[write]!] = write;
  }
  latest.fill(NO_WRITE);
  for (let write = 0; write < ids.length; write++) {
    const earlier = latest[ids[write]!]!;
    const deletes = isKeyed && run.records.isRetraction(log.received.record.at(write));
    if (deletes || (!isKeyed && earlier !== NO_WRITE)) {
      const how = !deletes
        ? Ending.Ignored
        : isFirstHalf(run, log, write, next[write]!)
          ? Ending.Superseded
          : Ending.Deleted;
      shown[write] = NEVER;
      end(write, how, frames[write]!);
      if (how !== Ending.Deleted) continue;
    }
    if (earlier !== NO_WRITE) {
      end(earlier, deletes ? Ending.Deleted : Ending.Overwritten, frames[write]!);
      rowShown[write] = rowShown[earlier]!;
    }
    latest[ids[write]!] = deletes ? NO_WRITE : write;
  }
  return { shown, rowShown, ending, ended };
});

export function deliveriesOf(run: Run, sink: GraphNode): Deliveries {
  return deliveriesIn(run.of(sink), run, sink);
}

/** Whether a reader outside sees a write at a frame. A reader of uncommitted data cannot unsee one. */
export function isVisible({ shown, ending, ended }: Deliveries, write: number, frame: number): boolean {
  const replaced = ending[write] === Ending.Overwritten || ending[write] === Ending.Deleted;
  return shown[write]! <= frame && !(replaced && ended[write]! <= frame);
}

export interface VisibleRow {
  /** The processing time at which it became visible. */
  at: number;
  record: number;
  write: number;
}

/** The writes that a reader outside sees at a frame, in the order in which their rows appeared. */
export function visibleWrites(run: Run, sink: GraphNode, frame = run.frames.last): Int32Array {
  const deliveries = deliveriesOf(run, sink);
  const { rowShown } = deliveries;
  const writes = new Int32Array(rowShown.length);
  let [seen, isInOrder] = [0, true];
  for (let write = 0; write < writes.length; write++) {
    if (!isVisible(deliveries, write, frame)) continue;
    isInOrder &&= seen === 0 || rowShown[write]! >= rowShown[writes[seen - 1]!]!;
    writes[seen++] = write;
  }
  const visible = writes.subarray(0, seen);
  return isInOrder ? visible : visible.sort((a, b) => rowShown[a]! - rowShown[b]! || a - b);
}

/** The same as rows. */
export function visibleRows(run: Run, sink: GraphNode, frame = run.frames.last): VisibleRow[] {
  const { rowShown } = deliveriesOf(run, sink);
  const { record } = run.of(sink).received;
  return Array.from(visibleWrites(run, sink, frame), (write) => ({
    at: run.frames.at.at(rowShown[write]!),
    record: record.at(write),
    write,
  }));
}
