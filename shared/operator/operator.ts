import type { TimeDomain } from '../schema/node-type';
import type { Stretch } from '../trace/stretch';
import type { OperatorContext } from './context';
import type { TimerOwner } from './timers';

/** One subtask's logic. */
export interface Operator {
  /** Called when the job starts or restarts, once its state is restored. */
  start?(): void;
  /** `input` is an index into the node's inputs. */
  onRecord(record: number, key: number, input: number): void;
  /**
   * Takes the rows of a stretch as `onRecord` would, up to the first that needs more than a place in its logs and
   * its state, and gives that one's place. One that sends rows on offers them first, and takes those that were taken.
   */
  readonly onStretch?: (stretch: Stretch) => number;
  onTimer?(domain: TimeDomain, time: number, owner: TimerOwner): void;
  /** Orders the timers of one instant, which otherwise fire as they were set. */
  timerOrder?(a: TimerOwner, b: TimerOwner): number;
  /** Called after the timers that it fired. What is emitted by then goes downstream before the watermark does. */
  onWatermark?(watermark: number): void;
  /** On Kafka Streams, where a table's old row and its new one are one message: both have come, if they were to. */
  onChangeEnd?(): void;
  /** For one that writes in transactions. */
  readonly committer?: Committer;
}

/** An operator's part in a two-phase commit. Its state has no key, so it saves that itself. */
export interface Committer {
  /** Called once the barrier has come on every input, before `snapshot`. */
  onBarrier(checkpoint: number): void;
  onCheckpointComplete(checkpoint: number): void;
  /** Whether it holds writes that only a checkpoint to come can make visible. */
  readonly awaitsCheckpoint: boolean;
  snapshot(): unknown;
  /** Is given what each of the node's subtasks saved, however many they were. It must not change them. */
  restore(snapshots: readonly unknown[]): void;
}

/** Sends each record on as it is. */
export class Forward implements Operator {
  constructor(private readonly context: OperatorContext) {}

  onRecord(record: number, key: number): void {
    this.context.emit(record, key);
  }
}
