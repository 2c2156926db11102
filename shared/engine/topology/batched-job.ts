import type { Work } from '../../base/work';
import { sink, waitsForCommit } from '../../nodes/sink/type';
import type { BatchedPlan } from '../../operator/plan';
import { isA } from '../../schema/graph';
import { FrameKind, NEVER, NO_NODE } from '../../trace/frames';
import type { Batch } from '../../trace/job-events';
import type { Recorder } from '../../trace/recorder/recorder';
import { Clock } from '../clock';
import { outagesOf, type Outage } from '../outages';
import { Backlog } from './backlog';
import { Pauses } from './pauses';
import type { Stage, StageEnvironment } from './stage';
import type { Topology } from './topology';

/**
 * What Spark and a batch job share. A batch reads its rows at its start, writes `batchCost` later,
 * and commits after its slowest sink's `cost`. A crash before that makes it run again,
 * even where all three share an instant.
 */
export abstract class BatchedJob<S extends Stage & { plan: BatchedPlan }> implements StageEnvironment {
  readonly clock: Clock;
  /** How many batches are complete. */
  epoch = 0;
  protected topology!: Topology<S>;
  protected readonly backlog: Backlog;
  /** How long a batch takes, from its start to its commit. */
  protected readonly length: number;
  /** Those still to come. */
  protected readonly outages: Outage[];
  private readonly pauses: Pauses;
  /** Whether neither time nor a crash comes between the running batch's writes and its commit. */
  private commitsWithWrites = true;

  constructor(readonly recorder: Recorder) {
    const commits = recorder.graph.nodes.map((node) => (isA(node, sink) ? node.cost : 0));
    this.length = recorder.graph.run.batchCost + Math.max(...commits);
    this.outages = outagesOf(recorder.graph.run);
    this.clock = new Clock(Math.min(recorder.input.arrivals[0], this.crashAt));
    this.backlog = new Backlog(recorder.records.sources);
    this.pauses = new Pauses(recorder);
    recorder.start(this.clock.now, recorder.graph.run.parallelism);
  }

  /** Called in a batch's first frame. */
  protected begin?(batch: Batch): void;

  /** For an engine that reads stretches: gives what reads as many rows as it can in one, and says how many. */
  protected stretchesUpTo?(upTo: number): (() => number) | undefined;

  /** Brings out the batch's results, calling `settle` on each stage in flow order. */
  protected abstract finish(): void;

  protected get crashAt(): number {
    return this.outages[0]?.from ?? Infinity;
  }

  /** Whether the next crash leaves a batch to read and write at an instant. */
  protected isUpAt(time: number): boolean {
    return time < this.crashAt || (time === this.crashAt && this.outages[0]?.beforeCommit === true);
  }

  /** Runs a batch over the backlog up to an arrival time. False if the next crash comes before its commit. */
  protected *runBatch(start: number, upTo: number): Work<boolean> {
    const { recorder, clock, backlog, topology, pauses } = this;
    const { batchCost } = recorder.graph.run;
    const index = recorder.batches.length;
    recorder.frames.begin((clock.now = start), FrameKind.Batch, NO_NODE, index);
    const started = recorder.frames.last;
    const batch: Batch = { number: this.epoch + 1, started, outcome: 'pending', ended: NEVER, upTo, rows: 0 };
    recorder.batches.push(batch);
    this.begin?.(batch);

    const interrupted = this.crashAt <= start + this.length;
    this.commitsWithWrites = this.length === batchCost && !interrupted;
    for (const stage of topology.stages) stage.holding = this.inputsToHold(stage);
    const read = topology.read.bind(topology);
    const readStretch = this.stretchesUpTo?.(upTo);
    while (backlog.nextArrival <= upTo) {
      batch.rows += backlog.take(read);
      if (readStretch) batch.rows += readStretch();
      if (pauses.due) yield pauses.take(start);
    }
    if (pauses.due) yield pauses.take(start);

    if (!this.isUpAt((clock.now = start + batchCost))) return false;
    this.finish();
    clock.now = start + this.length;
    if (interrupted) return false;
    for (const stage of topology.stages) stage.release();
    recorder.frames.begin(clock.now, FrameKind.BatchEnd, NO_NODE, index);
    [batch.outcome, batch.ended] = ['complete', recorder.frames.last];
    this.epoch++;
    return true;
  }

  /** Lets a stage have the records that waited for the end of the batch, unless they wait for its commit. */
  protected settle(stage: S): void {
    if (!this.holdsForCommit(stage)) stage.release();
  }

  /** Records the next crash, and the restart after it. */
  protected crash(): Outage {
    const { recorder } = this;
    const outage = this.outages.shift()!;
    recorder.crash(outage.from, this.epoch);
    const batch = recorder.batches.at(-1);
    if (batch?.outcome === 'pending') [batch.outcome, batch.ended] = ['crashed', recorder.frames.last];
    recorder.start((this.clock.now = outage.to), recorder.graph.run.parallelism);
    return outage;
  }

  protected inputsToHold(stage: S): number {
    if (!isA(stage.node, sink)) return stage.plan.defersLeft ? 1 : 0;
    return this.recorder.graph.run.batchCost > 0 || this.holdsForCommit(stage) ? Infinity : 0;
  }

  private holdsForCommit({ node }: S): boolean {
    return !this.commitsWithWrites && isA(node, sink) && waitsForCommit(node.settings);
  }
}
