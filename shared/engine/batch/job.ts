import { ceilTo, formatDuration } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { formatNumber } from '../../base/words';
import type { Work } from '../../base/work';
import type { GraphNode } from '../../schema/graph';
import type { Batch } from '../../trace/job-events';
import type { Recorder } from '../../trace/recorder/recorder';
import { STRETCH } from '../../trace/stretch';
import { BUDGET } from '../budget';
import { plansFor } from '../plans';
import type { KeyedSnapshot } from '../state-backend';
import { StretchReader } from '../stretch-reader';
import { arrivedBy } from '../topology/backlog';
import { BatchSchedule } from '../topology/batch-schedule';
import { BatchedJob } from '../topology/batched-job';
import { Topology } from '../topology/topology';
import { carryOverOf, type CarryOver } from './carry-over';
import { BatchStage } from './stage';

/** A run of fewer stretches than this is over before they pay. */
const WORTH_STRETCHES = 4;

/** The `batch` model: a job on a schedule, which starts from nothing each time. */
export function runBatch(recorder: Recorder): Work<void> {
  return new BatchJob(recorder).work();
}

class BatchJob extends BatchedJob<BatchStage> {
  private readonly plans = plansFor('batch', this.recorder.input);
  /** Set if its runs take up where the one before had read to. */
  private carryOver?: CarryOver;
  /** What the folds had made of the rows that the last run read. A crash loses it. */
  private folded?: Map<GraphNode, KeyedSnapshot>;

  *work(): Work<void> {
    const { every, scope } = this.recorder.graph.run;
    if (this.backlog.nextArrival === Infinity) return;
    if (every === undefined)
      yield* this.complete(this.recorder.input.arrivals[1], this.recorder.input.arrivals[1]);
    else if (scope === 'interval') yield* this.eachInterval(every);
    else yield* this.allHistory(every);
  }

  /** Runs queue up when they are behind, and each keeps its own interval. Empty ones are passed over. */
  private *eachInterval(every: number): Work<void> {
    let previous = Infinity;
    while (this.backlog.nextArrival < Infinity) {
      const upTo = ceilTo(this.backlog.nextArrival, every);
      const empty = Math.max(0, (upTo - previous) / every - 1);
      // The empty ones still take their time, from the end of the last run or from their own start.
      const free =
        empty === 0 ? this.clock.now : Math.max(this.clock.now, previous + every) + empty * this.length;
      this.backlog.rewindTables();
      yield* this.complete(Math.max(upTo, free), upTo);
      previous = upTo;
    }
  }

  /** A run that starts late reads all that has come by then, so it stands in for those that it missed. */
  private *allHistory(every: number): Work<void> {
    const [first, last] = this.recorder.input.arrivals;
    const schedule = new BatchSchedule(every, this.length, first);
    this.planRescans(every);
    let covered = -Infinity;
    while (covered < last) {
      // The last run reads all again, so that the final results can be followed row by row.
      if (schedule.next >= last) this.dropCarried();
      if (this.folded)
        this.checkResults(Math.ceil((last - schedule.next) / Math.max(every, this.length)) + 1);
      const start = yield* this.complete(schedule.next);
      schedule.ran(start);
      covered = start;
    }
  }

  /**
   * Runs once, and again after each crash that interrupts it, over the rows that arrived by `upTo` or else by
   * its own start. Gives the start of the run that completed.
   */
  private *complete(planned: number, upTo?: number): Work<number> {
    const offsets = upTo === undefined ? this.backlog.offsets.map(() => 0) : [...this.backlog.offsets];
    let start = planned;
    for (;;) {
      if (this.isUpAt(start)) {
        if (!this.folded) this.backlog.offsets = [...offsets];
        this.topology = new Topology(this.recorder, (node) => [this.stageFor(node)]);
        if (yield* this.runBatch(start, upTo ?? start)) return start;
      }
      const outage = this.crash();
      this.folded = undefined;
      start = Math.max(start, outage.to);
    }
  }

  private stageFor(node: GraphNode): BatchStage {
    if (!this.folded || !this.carryOver!.live.has(node))
      return new BatchStage(this, node, this.plans[node.index]!);
    const stage = this.topology.stageOf(node.index);
    stage.outlets.length = 0;
    return stage;
  }

  protected override begin(batch: Batch): void {
    if (!this.folded) return;
    const { rows } = this.recorder.batches.at(-2)!;
    batch.rows = rows;
    batch.carried = { rows, records: this.backlog.offsets.reduce((sum, offset) => sum + offset) };
    for (const [node, saved] of this.folded) this.topology.stageOf(node.index).takeUp(saved);
  }

  protected override stretchesUpTo(upTo: number): (() => number) | undefined {
    const { backlog, topology } = this;
    const [source, ...others] = this.recorder.records.sources;
    const limit = arrivedBy(source!.events, upTo);
    if (
      others.length > 0 ||
      source!.events.log ||
      limit - backlog.offsets[0]! < WORTH_STRETCHES * STRETCH.rows
    )
      return undefined;
    for (const stage of topology.stages) stage.chain();
    const reader = new StretchReader(source!, topology.stageOf(source!.node), limit);
    return () => {
      const from = backlog.offsets[0]!;
      return (backlog.offsets[0] = reader.readFrom(from)) - from;
    };
  }

  protected finish(): void {
    const { stages } = this.topology;
    const isLast =
      this.backlog.nextArrival === Infinity &&
      this.recorder.batches.at(-1)!.upTo >= this.recorder.input.arrivals[1];
    const carryOver = isLast ? undefined : this.carryOver;
    const folded = carryOver && new Map<GraphNode, KeyedSnapshot>();
    for (const stage of stages) {
      this.settle(stage);
      if (carryOver?.folds.has(stage.node)) folded!.set(stage.node, stage.snapshot().keyed);
      if (!carryOver?.live.has(stage.node)) stage.flush();
    }
    this.folded = folded;
  }

  private dropCarried(): void {
    if (this.folded) for (const stage of this.topology.stages) stage.forget();
    this.folded = undefined;
  }

  /** Each run to come fires at least what the last did. */
  private checkResults(runs: number): void {
    for (const { id, index } of this.carryOver!.folds) {
      const { firings } = this.recorder.nodes[index]!;
      const before = firings.frame.countUpTo(this.recorder.batches.at(-1)!.started);
      if (firings.length + runs * (firings.length - before) <= BUDGET.batchResults) continue;
      throw new BadInput({
        node: id,
        message: `Each run over all history gives all results of this node again: ${formatNumber(firings.length - before)} by now, with ${formatNumber(runs)} runs to come, and the budget is ${formatNumber(BUDGET.batchResults)} in all. Run it less often, let each run read its own interval, or use fewer keys.`,
      });
    }
  }

  protected override inputsToHold(stage: BatchStage): number {
    return stage.plan.sortsByTime ? 1 : super.inputsToHold(stage);
  }

  private planRescans(every: number): void {
    const [first, last] = this.recorder.input.arrivals;
    const step = Math.max(every, this.length);
    const runs = Math.ceil((last - ceilTo(first, every)) / step) + 1;
    let reads = 0;
    for (let index = 0; index < runs - 1 && runs <= BUDGET.batchRuns; index++) {
      for (const events of this.recorder.input.sources.values())
        reads += arrivedBy(events, ceilTo(first, every) + index * step);
    }
    if (runs <= BUDGET.batchRuns && reads <= Math.min(BUDGET.replayedRereads, BUDGET.rereadRows)) return;
    const found = carryOverOf(this.recorder.graph.nodes.map((node) => this.stageFor(node)));
    if ('live' in found) this.carryOver = found;
    if (runs <= BUDGET.batchRuns && ('live' in found || reads <= BUDGET.rereadRows)) return;
    const work =
      runs > BUDGET.batchRuns || 'live' in found
        ? `is ${formatNumber(runs)} runs, and the budget is ${formatNumber(BUDGET.batchRuns)}`
        : `rereads ${formatNumber(reads)} rows, and the budget is ${formatNumber(BUDGET.rereadRows)}, since ${found.name} must take them all again in each run`;
    throw new BadInput({
      setting: ['run', 'every'],
      message: `Reading all history every ${formatDuration(every)} ${work}. Run it less often, or read less.`,
      remedy: { setting: ['run', 'scope'], values: ['interval'] },
    });
  }
}
