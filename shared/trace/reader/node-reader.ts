import { groupBy } from '../../base/group-by';
import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import { makesWatermarks, type GraphNode } from '../../schema/graph';
import type { Settings } from '../../schema/settings';
import type { Readable, ReadonlyColumn } from '../column';
import { Closing, FiredBy, type Deadlines, type Fate, type LateRule, type Span } from '../decisions';
import { NEVER } from '../frames';
import type { Transaction } from '../job-events';
import { NO_ENTRY, NO_RECEPTION, type EntryLog, type FiringLog } from '../logs/entries';
import type { DropLog, ReceivedLog, SentLog } from '../logs/receptions';
import type { Watermarks } from '../logs/watermarks';
import type { WriteLog } from '../logs/writes';
import type { NodeRecorder } from '../recorder/node-recorder';
import type { Recorder } from '../recorder/recorder';
import type { RecordReader } from '../records';

/** A record reaching one node, once. After a crash the same record comes again, in another reception. */
export interface Reception<S extends Settings = Settings> {
  node: GraphNode<S>;
  /** Its place among the node's receptions. */
  index: number;
  frame: number;
  record: number;
  key: number;
  input: number;
  fate: Fate;
}

/** How a late record was judged. `clock` is the reading that was held against the limit, and is never below it. */
export interface Lateness extends Omit<LateRule, 'keyTimer'> {
  clock: number;
  byKeyTimer: boolean;
  subtask: number;
}

/** A window or a record in a node's state. */
export interface HeldEntry extends Span, Deadlines {
  id: number;
  key: number;
  record: number;
  input: number;
  subtask: number;
  opened: number;
  closed: number;
  closing: Closing;
}

/** A result leaving a node's state. */
export interface Firing<S extends Settings = Settings> {
  node: GraphNode<S>;
  frame: number;
  record: number;
  entry: HeldEntry;
  /** The newest write that a pane holds. */
  write: number;
  cause: FiredBy;
  watermark: number;
}

export type Entries = Readable<EntryLog, 'length' | 'countAt' | 'heldAt' | 'noteOf'>;

/** Answers what one node did. Its columns are for scans over a whole run, and cannot be written. */
export class NodeReader {
  readonly received: Readable<ReceivedLog, 'length'>;
  readonly sent: Readable<SentLog, 'length'>;
  readonly sentLate: Readable<SentLog, 'length'>;
  readonly watermark: Watermarks;
  readonly partitions: readonly Watermarks[];
  readonly entries: Entries;
  readonly writes: Readable<
    WriteLog,
    'length' | 'cleared' | 'frame' | 'entry' | 'recordOf' | 'asOf' | 'members' | 'holds' | 'scan'
  >;
  readonly firings: Readable<FiringLog, 'length'>;
  readonly barriers: Readable<NodeRecorder['barriers']>;
  readonly alignments: Readable<NodeRecorder['alignments']>;
  readonly stalls: Readable<NodeRecorder['stalls']>;
  readonly transactions: readonly Readonly<Transaction>[];
  private readonly log: NodeRecorder;

  constructor(
    readonly node: GraphNode,
    private readonly job: Recorder,
  ) {
    const log = (this.log = job.nodes[node.index]!);
    log.entries.finish();
    ({ received: this.received, sent: this.sent, sentLate: this.sentLate, firings: this.firings } = log);
    ({
      watermark: this.watermark,
      partitions: this.partitions,
      entries: this.entries,
      writes: this.writes,
    } = log);
    ({
      barriers: this.barriers,
      alignments: this.alignments,
      stalls: this.stalls,
      transactions: this.transactions,
    } = log);
  }

  // Records.

  reception(index: number): Reception {
    const { frame, record, key, input, fate } = this.received;
    return {
      node: this.node,
      index,
      frame: frame.at(index),
      record: record.at(index),
      key: key.at(index),
      input: input.at(index),
      fate: fate.at(index) as Fate,
    };
  }

  /** The last time that a record came, at or before a frame. */
  lastReceptionOf(record: number, frame: number): Reception | undefined {
    const end = this.received.frame.countUpTo(frame);
    const index = end === 0 ? -1 : this.received.record.view().lastIndexOf(record, end - 1);
    return index < 0 ? undefined : this.reception(index);
  }

  /** The indexes of a key's receptions, in order. */
  receptionsOf(key: number): readonly number[] {
    return placesByValue(this.received.key).get(key) ?? [];
  }

  /** Undefined for a reception that was not late. */
  latenessOf(reception: number): Lateness | undefined {
    const { lateness } = this.log;
    const [at] = lateness.reception.indexesOf(reception);
    if (at === undefined) return undefined;
    const [start, end] = [lateness.windowStart.at(at), lateness.windowEnd.at(at)];
    return {
      limit: lateness.limit.at(at),
      clock: lateness.clock.at(at),
      byKeyTimer: lateness.byKeyTimer.at(at) === 1,
      window: Number.isNaN(start) ? undefined : { start, end },
      subtask: lateness.subtask.at(at),
    };
  }

  /** The receptions dropped as late that no crash rolled back. Every count of late rows is this. */
  get dropped(): readonly number[] {
    return standingDrops(this.log.drops);
  }

  /** How many of its drops stand at a frame. */
  droppedBy(frame: number): number {
    const undone = undoFrames(this.log.drops);
    return this.dropFrames.countUpTo(frame) - firstIndex(0, undone.length, (index) => undone[index]! > frame);
  }

  /** The frame of each drop, even of one that a crash rolled back. */
  get dropFrames(): ReadonlyColumn {
    return this.log.drops.frame;
  }

  /** Whether what it dropped went on by its late output. Only Flink has one. */
  get divertsLate(): boolean {
    return this.sentLate.length > 0 && this.node.outputs.some(({ late }) => late);
  }

  // State.

  entry(id: number): HeldEntry {
    const { key, start, end, due, expires, record, input, subtask, opened, closed, closing } = this.entries;
    return {
      id,
      key: key.at(id),
      start: start.at(id),
      end: end.at(id),
      ...(this.entries.ordinal.length > 0 && { ordinal: this.entries.ordinal.at(id) }),
      due: Number.isNaN(due.at(id)) ? undefined : due.at(id),
      expires: expires.at(id),
      record: record.at(id),
      input: input.at(id),
      subtask: subtask.at(id),
      opened: opened.at(id),
      closed: closed.at(id),
      closing: closing.at(id) as Closing,
    };
  }

  /** All the entries that a key ever had, oldest first. */
  entriesOf(key: number): readonly number[] {
    return placesByValue(this.entries.key).get(key) ?? [];
  }

  /** The entry in which it kept a record that it received. */
  entryOf({ index, frame }: Reception): HeldEntry | undefined {
    const { opened, reception, length } = this.entries;
    // What it sends before it keeps the record may begin frames downstream.
    const until = index + 1 < this.received.length ? this.received.frame.at(index + 1) : NEVER;
    for (let id = opened.countUpTo(frame - 1); id < length && opened.at(id) <= until; id++)
      if (reception.at(id) === index) return this.entry(id);
    return undefined;
  }

  /** The reception that brought a kept record; undefined if a savepoint did. */
  receptionOf(entry: number): Reception | undefined {
    const index = this.entries.reception.at(entry);
    return index === NO_RECEPTION ? undefined : this.reception(index);
  }

  /** The writes that put a record which it received into windows. */
  writesOf({ record, frame }: Reception): number[] {
    const { writes } = this;
    const [from, to] = [writes.frame.countUpTo(frame - 1), writes.frame.countUpTo(frame)];
    const own: number[] = [];
    for (let write = from; write < to; write++) if (writes.recordOf(write) === record) own.push(write);
    return own;
  }

  /** The records in a window at a frame. */
  membersAt(window: number, frame: number): number[] {
    return this.writes.members(this.writes.asOf(this.entries.lastWrite.at(window), frame));
  }

  /** How many records it let go in a frame that nothing had matched. */
  unmatchedIn(frame: number): number {
    return unmatchedFrames(this.entries).get(frame) ?? 0;
  }

  /** How many sessions were merged into one. */
  partsOf(session: number): number {
    return partCounts(this.entries)[session]!;
  }

  /** The entries that restarts restored from one. */
  copiesOf(entry: number): readonly number[] {
    return (this.job.attempts.length > 1 ? copiesIn(this.entries).get(entry) : undefined) ?? [];
  }

  /** An entry and those that took its place in turn, by merges and restores, up to a frame. */
  successorsOf(entry: number, frame = NEVER): number[] {
    const chain = [entry];
    for (let next = this.successor(entry); next !== undefined; next = this.successor(next)) {
      if (this.entries.opened.at(next) > frame) break;
      chain.push(next);
    }
    return chain;
  }

  /** The last of those. */
  latestOf(entry: number, frame = NEVER): HeldEntry {
    return this.entry(this.successorsOf(entry, frame).at(-1)!);
  }

  private successor(entry: number): number | undefined {
    const { closing, mergedInto, restoredFrom } = this.entries;
    if (closing.at(entry) === Closing.Merged) return mergedInto.at(entry);
    if (closing.at(entry) !== Closing.Crashed) return undefined;
    // A second crash may restore the same checkpoint again.
    return this.copiesOf(entry)[0] ?? this.copiesOf(restoredFrom.at(entry)).find((copy) => copy > entry);
  }

  /** Whether no merge or crash ended an entry, so that its bounds are the last that it has. */
  isFinal(entry: number): boolean {
    const closing = this.entries.closing.at(entry);
    return closing !== Closing.Merged && closing !== Closing.Crashed;
  }

  /** Whether a time to live removed an entry, and no crash rolled that back. */
  isForgotten(entry: number): boolean {
    const { closing, closed } = this.entries;
    return closing.at(entry) === Closing.Forgotten && this.undoneAt(closed.at(entry)) === NEVER;
  }

  // Results.

  firing(index: number): Firing {
    const { frame, record, entry, write, cause, watermark } = this.firings;
    return {
      node: this.node,
      frame: frame.at(index),
      record: record.at(index),
      entry: this.entry(entry.at(index)),
      write: write.at(index),
      cause: cause.at(index) as FiredBy,
      watermark: watermark.at(index),
    };
  }

  /** Undefined for a record that it did not emit out of its state. */
  firingOf(record: number): Firing | undefined {
    const index = this.firings.record.countUpTo(record) - 1;
    return index >= 0 && this.firings.record.at(index) === record ? this.firing(index) : undefined;
  }

  /** A window's panes, in order, without their retractions. */
  *panesOf(window: number): Generator<Firing> {
    const { first, next } = firingsByEntry(this.firings, this.entries.length);
    for (let at = first[window]!; at >= 0; at = next[at]!)
      if (this.firings.cause.at(at) !== FiredBy.Replacement) yield this.firing(at);
  }

  hasFired(window: number): boolean {
    return !this.panesOf(window).next().done;
  }

  /** The frame that first took a pane back; `NEVER` if none did. */
  retractedAt(pane: number): number {
    return retractionsIn(this.firings, this.job.records).get(pane) ?? NEVER;
  }

  // Time.

  /** The watermark that a subtask goes by: on Kafka Streams its own, else the node's. */
  watermarkOf(subtask: number): Watermarks {
    return (makesWatermarks(this.node) ? undefined : this.partitions[subtask]) ?? this.watermark;
  }

  /** The frame in which the drain's watermark reached it, or the first of its tasks; undefined if it never did. */
  get drained(): number | undefined {
    const logs = [this.watermark, ...(makesWatermarks(this.node) ? [] : this.partitions)];
    const frames = logs.flatMap(({ frame, value }) => {
      let index = frame.length;
      while (index > 0 && value.at(index - 1) === Infinity) index--;
      return index < frame.length ? frame.at(index) : [];
    });
    return frames.length > 0 ? Math.min(...frames) : undefined;
  }

  /** The crash that rolled back what it did in a frame; `NEVER` if that stands. */
  undoneAt(frame: number): number {
    return (
      lossesOf(this.log, this.job).find(({ kept, crashed }) => frame > kept && frame < crashed)?.crashed ??
      NEVER
    );
  }
}

const placesByValue = memo((column: ReadonlyColumn): Map<number, number[]> =>
  groupBy(column.view().keys(), (place) => column.at(place)),
);

/** For each entry, a linked list of its firings. */
const firingsByEntry = memo(({ entry, length }: NodeReader['firings'], entries: number) => {
  const [first, next] = [new Int32Array(entries).fill(-1), new Int32Array(length)];
  for (let firing = length - 1; firing >= 0; firing--) {
    const owner = entry.at(firing);
    next[firing] = first[owner]!;
    first[owner] = firing;
  }
  return { first, next };
});

const standingDrops = memo(({ reception, undone }: DropLog): number[] =>
  [...reception.view()].filter((_, drop) => undone.at(drop) === NEVER),
);

const undoFrames = memo(({ undone }: DropLog) => undone.view().toSorted());

const unmatchedFrames = memo(({ closed, closing, length }: Entries): Map<number, number> => {
  const counts = new Map<number, number>();
  for (let entry = 0; entry < length; entry++) {
    if (closing.at(entry) === Closing.Unmatched)
      counts.set(closed.at(entry), (counts.get(closed.at(entry)) ?? 0) + 1);
  }
  return counts;
});

const partCounts = memo(({ mergedInto, length }: Entries): Uint16Array => {
  const parts = new Uint16Array(length);
  for (const into of mergedInto.view()) if (into !== NO_ENTRY) parts[into]!++;
  return parts;
});

const copiesIn = memo(({ restoredFrom, length }: Entries): Map<number, number[]> => {
  const restored = Array.from({ length }, (_, entry) => entry).filter(
    (entry) => restoredFrom.at(entry) !== NO_ENTRY,
  );
  return groupBy(restored, (entry) => restoredFrom.at(entry));
});

const retractionsIn = memo(({ frame, record, cause }: NodeReader['firings'], records: RecordReader) => {
  const frames = new Map<number, number>();
  for (let firing = frame.length - 1; firing >= 0; firing--) {
    if (cause.at(firing) === FiredBy.Replacement)
      frames.set(records.origin(record.at(firing)), frame.at(firing));
  }
  return frames;
});

/** For each crash, the last frame whose work the restart got back. */
const lossesOf = memo(({ barriers }: NodeRecorder, { attempts, checkpoints, batches }: Recorder) =>
  attempts.slice(1).map(({ restored }, index) => {
    const { crashed, keptState } = attempts[index]!;
    if (keptState) return { kept: crashed, crashed };
    const snapshot = barriers.checkpoint.view().lastIndexOf(restored);
    const batch = batches.findLast(({ outcome, ended }) => outcome === 'complete' && ended < crashed);
    const kept =
      snapshot < 0 ? (checkpoints[restored]?.started ?? batch?.ended ?? 0) : barriers.frame.at(snapshot);
    return { kept, crashed };
  }),
);
