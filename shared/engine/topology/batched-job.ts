import type { Work } from '../../base/work';
import { enrich } from '../../nodes/enrich/type';
import { sink } from '../../nodes/sink/type';
import { Operator, type Context } from '../../operator/operator';
import { isA } from '../../schema/graph';
import { FrameKind, NEVER, NO_NODE } from '../../trace/frames';
import type { Batch, Run } from '../../trace/run';
import { Clock } from '../clock';
import { outagesOf, type Outage } from '../outages';
import { Backlog } from './backlog';
import { Pauses } from './pauses';
import type { Stage, Surroundings } from './stage';
import { logCrash, logStart, plainOperator, type Topology } from './topology';

/** The batch decides when a write goes out, so a sink has nothing to do but log it. */
class Writer extends Operator {
  override onRecord(): void {}
}

export function batchedOperator(context: Context): Operator {
  return isA(context.node, sink) ? new Writer(context) : plainOperator(context);
}

/**
 * What Spark and a batch job share. A batch reads its rows at its start, writes `batchCost` later,
 * and commits after its slowest sink's `cost`. A crash before that makes it run again.
 */
export abstract class BatchedJob<S extends Stage> implements Surroundings {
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

  constructor(readonly run: Run) {
    const commits = run.graph.nodes.map((node) => (isA(node, sink) ? node.cost : 0));
    this.length = run.graph.run.batchCost + Math.max(...commits);
    this.outages = outagesOf(run.graph.run);
    this.clock = new Clock(Math.min(run.arrivals[0], this.crashAt));
    this.backlog = new Backlog(run.records.sources);
    this.pauses = new Pauses(run);
    logStart(run, this.clock.now);
  }

  /** Brings out the batch's results, calling `settle` on each stage in flow order. */
  protected abstract finish(): void;

  protected get crashAt(): number {
    return this.outages[0]?.from ?? Infinity;
  }

  /** Runs a batch over the backlog up to an arrival time. False if the next crash comes before its commit. */
  protected *runBatch(start: number, upTo: number): Work<boolean> {
    const { run, clock, backlog, topology, pauses } = this;
    const { batchCost } = run.graph.run;
    const index = run.batches.length;
    run.frames.begin((clock.now = start), FrameKind.Batch, NO_NODE, index);
    const started = run.frames.last;
    const batch: Batch = { number: this.epoch + 1, started, outcome: 'pending', ended: NEVER, upTo, rows: 0 };
    run.batches.push(batch);

    for (const stage of topology.stages) stage.holding = this.inputsToHold(stage);
    const read = topology.read.bind(topology);
    for (; backlog.nextArrival <= upTo; batch.rows++) {
      backlog.take(read);
      if (pauses.due) yield pauses.take(start);
    }
    if (pauses.due) yield pauses.take(start);

    if (this.crashAt <= (clock.now = start + batchCost)) return false;
    this.finish();
    if (this.crashAt <= (clock.now = start + this.length)) return false;
    for (const stage of topology.stages) stage.release();
    run.frames.begin(clock.now, FrameKind.BatchEnd, NO_NODE, index);
    [batch.outcome, batch.ended] = ['complete', run.frames.last];
    this.epoch++;
    return true;
  }

  /** Lets a stage have the records that waited for the end of the batch, unless they wait for its commit. */
  protected settle(stage: S): void {
    if (!this.waitsForCommit(stage)) stage.release();
  }

  /** Records the next crash, and the restart after it. */
  protected crash(): Outage {
    const { run } = this;
    const outage = this.outages.shift()!;
    logCrash(run, outage.from, this.epoch);
    const batch = run.batches.at(-1);
    if (batch?.outcome === 'pending') [batch.outcome, batch.ended] = ['crashed', run.frames.last];
    logStart(run, (this.clock.now = outage.to));
    return outage;
  }

  protected inputsToHold(stage: S): number {
    const { node } = stage;
    // A lookup sees the table as it stands for the whole batch, so the table's rows go first.
    if (isA(node, enrich)) return node.settings.time === 'processing' ? 1 : 0;
    if (!isA(node, sink)) return 0;
    return this.run.graph.run.batchCost > 0 || this.waitsForCommit(stage) ? Infinity : 0;
  }

  private waitsForCommit({ node }: S): boolean {
    if (!isA(node, sink) || this.length === this.run.graph.run.batchCost) return false;
    return node.settings.delivery === 'transactional' && !node.settings.readUncommitted;
  }
}
