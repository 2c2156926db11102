import type { TimeDomain } from '../schema/node-type';
import type { Closing, Fate, FiredBy, LateRule, Rejection } from '../trace/decisions';
import type { Keys } from '../trace/keys';
import type { Entry, EntryRecorder } from '../trace/recorder/entry-recorder';
import type { Records, Shape, SourceRecords } from '../trace/records';
import type { Stretch } from '../trace/stretch';
import type { Codec, KeyedState, WindowState } from './keyed-state';
import type { Operator } from './operator';
import type { TimerOwner } from './timers';

/** All that an operator may see and do. Records and keys are numbers. */
export interface OperatorContext {
  readonly watermark: number;
  /** Processing time. */
  readonly now: number;
  /** The place of the record in hand in the order of arrival. */
  readonly order: number;
  readonly records: Omit<Records, 'sources' | 'sourceOf' | 'sourceAt' | 'shape' | 'bytes' | 'columns'>;
  readonly keys: Omit<Keys, 'count'>;
  /** Declares a kind of record that this node makes. */
  shape(layout: Shape['layout'], fields: readonly string[]): number;

  // State and timers are snapshotted, rescaled and carried across savepoints for the operator.
  state<T>(name: string, codec: Codec<T>): KeyedState<T>;
  windowState<T>(name: string, codec: Codec<T>): WindowState<T>;
  readonly timers: TimerService;
  /** What the user sees of the state: each window and kept record, when it is due, and why it went. */
  readonly entries: Omit<EntryRecorder, 'restore'>;

  /** Sends a record on, in the present frame. */
  emit(record: number, key: number): void;
  /** Offers a stretch to the next node, and gives the place of the first row that it left. */
  emitStretch(stretch: Stretch): number;
  /** Sends on a result of an entry, in a frame of its own. With a `closing`, the entry goes in that frame too. */
  fire(record: number, from: Entry, cause: FiredBy, closing?: Closing): void;
  /** Sends on a new result of an entry in the present frame, as a change that the record in hand made. */
  update(record: number, from: Entry): void;
  /** Starts a frame for the entries that a processing-time timer is about to close with no result. */
  noteExpiry(): void;

  /** Tells of work that leaves no record or entry, in records sent, so that the run's budget is checked in time. */
  spend(work: number): void;
  /** Runs the whole job as far as this node, with another operator in its place. Once for each node, if at all. */
  rehearse(standIn: (context: OperatorContext) => Operator): void;

  // The rest are verdicts on the record in hand, which is otherwise accepted.
  assignKey(key: number): void;
  reject(fate: Rejection): void;
  /** It is late, but is accepted: wholly, or in some of its windows. */
  acceptLate(fate: typeof Fate.Late | typeof Fate.Partial, rule: LateRule): void;
  /** Counts it as late and, where the engine has a late output, sends it there. */
  dropLate(record: number, rule: LateRule): void;
}

export interface TimerService {
  /** Setting one that is set changes nothing. As in Flink, an overdue one fires when its clock next moves. */
  set(domain: TimeDomain, time: number, owner: TimerOwner): void;
  delete(domain: TimeDomain, time: number, owner: TimerOwner): void;
  /** Makes its timers in processing time fire before the records of their instant, and not after them. */
  fireFirst(): void;
}

/** What a sink needs besides, to write in transactions. They go by number. */
export interface SinkContext extends OperatorContext {
  readonly transactions: {
    begin(): number;
    /** Adds the record in hand. */
    write(transaction: number): void;
    preCommit(transaction: number, checkpoint: number): void;
    /** Does nothing if it is settled already. A commit that `tookTime` gets a frame of its own. */
    settle(transaction: number, outcome: 'committed' | 'expired', tookTime: boolean): void;
    isPending(transaction: number): boolean;
  };
  after(duration: number, action: () => void): void;
}

/** What a watermark generator needs besides. Only Flink has generators. */
export interface GeneratorContext extends OperatorContext {
  /** When the job started or restarted. */
  readonly startedAt: number;
  /** Whether it is waiting for room downstream. */
  readonly stalled: boolean;
  scheduleTick(at: number, action: () => void): Scheduled;
  /** Moves the watermark on, in a frame of its own. Gives whether it moved. */
  emitWatermark(watermark: number): boolean;
  setIdle(idle: boolean): void;
  /** Starts a frame about the idleness of a partition or, with none, of them all. */
  noteIdleness(partition?: number): void;
  /** Declares the partitions that it tells apart. */
  trackPartitions(count: number): void;
  /** `cause` is the record that put the partition's watermark there. A row of a stretch brings its own `frame`. */
  notePartition(partition: number, watermark: number, idle: boolean, cause: number, frame?: number): void;
  /** The sources that feed it, however far back. */
  sources(): SourceControl[];
  /** The smallest event time among the records that have been read but have not reached it yet. */
  earliestInFlight(): number;
}

export interface Scheduled {
  readonly at: number;
  /** Set to call it off. */
  cancelled: boolean;
}

/** A source, as a watermark generator sees it. */
export interface SourceControl {
  readonly source: SourceRecords;
  /** Whether the drain is due, so that a partition with no rows left will get none. */
  readonly ending: boolean;
  /** Called when the drain is due. */
  onEnding?: () => void;
  /** When its next row will be read at the earliest; infinity if none can be. */
  readonly nextArrival: number;
  readonly earliestUnread: number;
  /** Must be called before any reading or restoring, by whoever means to pause partitions. */
  allowPausing(): { isExhausted(partition: number): boolean };
  setPaused(partition: number, paused: boolean): void;
}
