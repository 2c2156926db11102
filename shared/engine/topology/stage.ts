import type { Context, Operator } from '../../operator/operator';
import type { GraphNode } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { NO_KEY } from '../../trace/keys';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import type { Clock } from '../clock';
import type { SourceReader } from '../source-reader';

/** What a stage needs of the job around it. */
export interface Surroundings {
  readonly run: Run;
  readonly clock: Clock;
  /** The last commit. A crash undoes the drops that were counted since. */
  readonly epoch: number;
}

export interface Delivery {
  record: number;
  key: number;
  input: number;
}

/** Where an edge leads: to one stage, or by key to one of several. */
export interface Outlet {
  input: number;
  stageFor(key: number): Stage;
}

/**
 * An operator in an engine that has no queues between nodes: it calls the stages after it directly,
 * and its watermark is set from outside instead of travelling with the records.
 */
export class Stage implements Context {
  readonly run: Run;
  readonly clock: Clock;
  readonly log: NodeLog;
  readonly outlets: Outlet[] = [];
  readonly stalled = false;
  operator!: Operator;
  watermark = -Infinity;
  /** How many of its inputs, from the left, must wait for `release`. */
  holding = 0;
  protected waiting: Delivery[] = [];

  constructor(
    private readonly job: Surroundings,
    readonly node: GraphNode,
  ) {
    ({ run: this.run, clock: this.clock } = job);
    this.log = job.run.logs[node.index]!;
  }

  get frame(): number {
    return this.run.frames.last;
  }

  receive(record: number, key: number, input: number): void {
    if (input < this.holding) return void this.waiting.push({ record, key, input });
    this.log.take(this.frame, record, key, input);
    this.process(record, key, input);
  }

  /** Handles the records that waited, each in a frame of its own, and holds no more back. */
  release(): void {
    this.holding = 0;
    for (const { record, key, input } of this.waiting.splice(0)) {
      this.beginFrame(FrameKind.Take, record);
      this.receive(record, key, input);
    }
  }

  protected process(record: number, key: number, input: number): void {
    this.operator.onRecord(record, key, input);
  }

  beginFrame(kind: FrameKind, subject?: number): void {
    this.run.frames.begin(this.clock.now, kind, this.node.index, subject);
  }

  emit(record: number, own = NO_KEY): void {
    const key = this.node.stream.key ? own : NO_KEY;
    this.log.sent.add(this.frame, record);
    for (const outlet of this.outlets) outlet.stageFor(key).receive(record, key, outlet.input);
  }

  /** None of these engines has an output for late records. */
  drop(): void {
    this.log.drop(this.frame, this.job.epoch);
  }

  advance(watermark: number): void {
    this.watermark = Math.max(this.watermark, watermark);
    this.operator.onWatermark(this.watermark);
  }

  // Only Flink's watermark generators and rescaling need the rest.

  owns(): boolean {
    return true;
  }

  setIdle(): void {}

  readers(): SourceReader[] {
    return [];
  }

  earliestInFlight(): number {
    return Infinity;
  }
}
