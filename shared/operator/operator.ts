import type { Clock } from '../engine/clock';
import type { SourceReader } from '../engine/source-reader';
import type { GraphNode } from '../schema/graph';
import type { FrameKind } from '../trace/frames';
import type { NodeLog } from '../trace/node-log';
import type { Run } from '../trace/run';

/** What an operator may see and do. */
export interface Context {
  readonly run: Run;
  readonly node: GraphNode;
  readonly log: NodeLog;
  readonly clock: Clock;
  /** The frame being recorded. */
  readonly frame: number;
  readonly watermark: number;
  /** Whether it is waiting for room downstream. */
  readonly stalled: boolean;
  /** Starts a new frame of the replay, about this node. */
  beginFrame(kind: FrameKind, subject?: number): void;
  emit(record: number, key: number): void;
  /** Counts the record in hand as late, and sends it to the `late` output. */
  drop(record: number): void;
  /** Whether this subtask owns a key. */
  owns(key: number): boolean;

  // The rest is for an operator that makes watermarks.
  advance(watermark: number): void;
  setIdle(idle: boolean): void;
  /** The sources that feed it, however far back. */
  readers(): SourceReader[];
  /** The smallest event time among the records that have been read but have not reached it yet. */
  earliestInFlight(): number;
}

/** One subtask's logic. Records are numbers into `Run.records`, and keys into `Run.keys`. By default all passes through. */
export class Operator {
  /** If so, the watermarks and idleness that reach it are discarded, but for the drain's. */
  readonly makesWatermarks: boolean = false;

  constructor(protected readonly context: Context) {}

  /** Called when the job starts or restarts, after `restore`. */
  start(): void {}

  onRecord(record: number, key: number, _input: number): void {
    this.context.emit(record, key);
  }

  /** What it emits here goes downstream before the watermark does. */
  onWatermark(_watermark: number): void {}

  /** Called once the barrier has come on every input, before `snapshot`. */
  onBarrier(_checkpoint: number): void {}

  onCheckpointComplete(_checkpoint: number): void {}

  /** Whether it holds writes that only a checkpoint to come can make visible. */
  get awaitsCheckpoint(): boolean {
    return false;
  }

  snapshot(): unknown {
    return undefined;
  }

  /** Takes its share of what all the node's subtasks saved, however many they were. It must not change them. */
  restore(_snapshots: readonly unknown[]): void {}
}
