import { codes, constant, ints, times, type Column } from './column';
import { Closing, Entries, Writes } from './entries';
import { NEVER } from './frames';
import { NO_KEY } from './keys';
import { WatermarkLog } from './watermark-log';

/** What a node did with a record. */
export const Fate = {
  Taken: 0,
  /** Taken, though the watermark had passed its window or its time. */
  Late: 1,
  /** Some of its hopping windows took it; others were gone. */
  Partial: 2,
  /** Too late: counted, and sent to the `late` output. */
  Dropped: 3,
  Filtered: 4,
  Duplicate: 5,
  /** No window took it, yet it does not count as late, as between hops that leave gaps. */
  Unassigned: 6,
} as const;
export type Fate = (typeof Fate)[keyof typeof Fate];

/** A sink's writes between two barriers. */
export interface Transaction {
  /** Indexes into the sink's `taken`. */
  writes: number[];
  openedAt: number;
  /** The checkpoint whose barrier closed it. */
  checkpoint?: number;
  outcome: 'pending' | 'committed' | 'aborted' | 'expired';
  /** The frame of its outcome. */
  settled: number;
}

/** The records that left a node by one output. */
export class Sent {
  /** With `shared` columns, another log writes them. */
  constructor(
    readonly frame = ints(),
    readonly record = ints(),
    private readonly shared = false,
  ) {}

  add(frame: number, record: number): void {
    if (this.shared) return;
    this.frame.push(frame);
    this.record.push(record);
  }
}

/** All that one node did, over its subtasks and across crashes. */
export class NodeLog {
  /** The records that it got, or for a source, read. `input` indexes the node's inputs. */
  readonly taken: Record<'frame' | 'record' | 'key' | 'input' | 'fate', Column>;
  sent = new Sent();
  readonly sentLate = new Sent();
  /** `epoch` is the last barrier before a drop; `undone` the crash that rolled it back. */
  readonly drops = { frame: ints(), taken: ints(), epoch: ints(), undone: ints() };
  /** The lowest of its subtasks' watermarks. */
  readonly watermark = new WatermarkLog();
  /** For a watermark node, one for each partition that it tells apart. On Kafka Streams, one for each task. */
  readonly partitions: WatermarkLog[] = [];
  readonly entries = new Entries();
  readonly writes = new Writes();
  /** A window's panes and retractions, each with its window and the newest write in it. */
  readonly panes = { frame: ints(), record: ints(), entry: ints(), write: ints() };
  /** When each subtask took its snapshot. */
  readonly barriers = { frame: ints(), checkpoint: ints(), subtask: codes() };
  /** How long a subtask held inputs back for a barrier, when that took any time. */
  readonly alignments = { checkpoint: ints(), duration: times() };
  /** Spans of processing time in which a subtask waited for room downstream, in order of their end. */
  readonly stalls = { from: times(), to: times(), subtask: codes() };
  readonly transactions: Transaction[] = [];

  private sharesRecords = false;
  private sharesKeys = false;

  /** `keyed` says whether any record that it takes can have a key. */
  constructor(keyed: boolean) {
    this.taken = {
      frame: ints(),
      record: ints(),
      key: keyed ? ints() : constant(NO_KEY),
      input: codes(),
      fate: codes(),
    };
  }

  /** For a node that gets each record in the frame in which it is sent: what it takes is logged already. So may the keys be. */
  takeFrom({ frame, record }: Sent, key?: Column): void {
    Object.assign(this.taken, { frame, record }, key && { key });
    this.sharesRecords = true;
    this.sharesKeys = key !== undefined;
  }

  /** For a node that sends each record on as it is: what it sends is logged already. */
  passThrough(): void {
    this.sent = new Sent(this.taken.frame, this.taken.record, true);
  }

  take(frame: number, record: number, key: number, input: number): void {
    const { taken } = this;
    if (!this.sharesRecords) {
      taken.frame.push(frame);
      taken.record.push(record);
    }
    if (!this.sharesKeys) taken.key.push(key);
    if (input === 0) taken.input.skip();
    else taken.input.push(input);
    taken.fate.skip();
  }

  /** Sets the fate of the record just taken. */
  judge(fate: Fate): void {
    this.taken.fate.set(this.taken.fate.length - 1, fate);
  }

  /** Counts the record just taken as late. */
  drop(frame: number, epoch: number): void {
    this.judge(Fate.Dropped);
    this.drops.frame.push(frame);
    this.drops.taken.push(this.taken.frame.length - 1);
    this.drops.epoch.push(epoch);
    this.drops.undone.push(NEVER);
  }

  addPane(frame: number, record: number, entry: number, write: number): void {
    this.panes.frame.push(frame);
    this.panes.record.push(record);
    this.panes.entry.push(entry);
    this.panes.write.push(write);
  }

  /** Where a pane that this node made is in `panes`. Records are numbered as they are made. */
  paneIndex(record: number): number {
    return this.panes.record.countUpTo(record) - 1;
  }

  /** Records what a crash loses: all since the barrier of checkpoint `kept`, or with -1, everything. */
  crash(frame: number, kept: number): void {
    const { drops } = this;
    for (let drop = 0; drop < drops.frame.length; drop++) {
      if (drops.epoch.at(drop) >= kept && drops.undone.at(drop) === NEVER) drops.undone.set(drop, frame);
    }
    for (const log of [this.watermark, ...this.partitions]) log.change(frame, -Infinity, false);
    this.entries.closeAll(frame, Closing.Crashed);
    for (const transaction of this.transactions) {
      if (transaction.outcome !== 'pending' || (transaction.checkpoint ?? Infinity) <= kept) continue;
      transaction.outcome = 'aborted';
      transaction.settled = frame;
    }
  }

  /** The indexes into `taken` of the drops that stand at a frame: those that no crash has rolled back. */
  droppedAt(frame: number): number[] {
    const dropped: number[] = [];
    const count = this.drops.frame.countUpTo(frame);
    for (let drop = 0; drop < count; drop++) {
      if (this.drops.undone.at(drop) > frame) dropped.push(this.drops.taken.at(drop));
    }
    return dropped;
  }
}
