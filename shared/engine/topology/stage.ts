import type { SinkContext } from '../../operator/context';
import type { Plan } from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import type { Recorder } from '../../trace/recorder/recorder';
import type { Clock } from '../clock';
import { OperatorHost } from '../operator-host';

/** What a stage needs of the job around it. */
export interface StageEnvironment {
  readonly recorder: Recorder;
  readonly clock: Clock;
  /** The last commit. */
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
export class Stage extends OperatorHost {
  readonly outlets: Outlet[] = [];
  /** How many of its inputs, from the left, must wait for `release`. */
  holding = 0;
  protected waiting: Delivery[] = [];

  constructor(
    private readonly job: StageEnvironment,
    node: GraphNode,
    plan: Plan<SinkContext>,
    task = 0,
  ) {
    super(job.recorder, job.clock, node, task);
    this.operator = plan.create(this);
  }

  protected get epoch(): number {
    return this.job.epoch;
  }

  receive(record: number, key: number, input: number): void {
    if (input < this.holding) return void this.waiting.push({ record, key, input });
    this.log.received.add(this.frame, record, key, input);
    this.process(record, key, input);
  }

  /** Handles the records that waited, each in a frame of its own, and holds no more back. */
  release(): void {
    this.holding = 0;
    for (const { record, key, input } of this.waiting.splice(0)) {
      this.beginFrame(FrameKind.Dequeue, record);
      this.receive(record, key, input);
    }
  }

  advance(watermark: number): void {
    this.watermark = Math.max(this.watermark, watermark);
    this.fireTimers(this.watermark);
  }

  protected process(record: number, key: number, input: number): void {
    this.operator.onRecord(record, key, input);
  }

  protected route(record: number, key: number): void {
    for (const outlet of this.outlets) outlet.stageFor(key).receive(record, key, outlet.input);
  }

  /** None of these engines has an output for late records. */
  protected routeLate(): void {}
}
