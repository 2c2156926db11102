import { ceilTo, formatDuration } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { formatNumber } from '../../base/words';
import type { Work } from '../../base/work';
import type { Run } from '../../trace/run';
import { arrivedBy } from '../topology/backlog';
import { BatchedJob } from '../topology/batched-job';
import { Topology } from '../topology/topology';
import { Triggers } from '../topology/batch-schedule';
import { BatchStage } from './stage';

/** Runs over all history cost rows × runs, so both are bounded. */
export const MAX_RESCANNED = 20_000_000;
export const MAX_RUNS = 200_000;

/** The `batch` model: a job on a schedule, which starts from nothing each time. */
export function runBatch(run: Run): Work<void> {
  return new Schedule(run).work();
}

class Schedule extends BatchedJob<BatchStage> {
  *work(): Work<void> {
    const { every, scope } = this.run.graph.run;
    if (this.backlog.nextArrival === Infinity) return;
    if (every === undefined) yield* this.complete(this.run.arrivals[1], this.run.arrivals[1]);
    else if (scope === 'interval') yield* this.eachInterval(every);
    else yield* this.allHistory(every);
  }

  /** Runs queue up when they are behind, and each keeps its own interval. Empty ones are passed over. */
  private *eachInterval(every: number): Work<void> {
    for (let previous = Infinity; this.backlog.nextArrival < Infinity;) {
      const upTo = ceilTo(this.backlog.nextArrival, every);
      const empty = Math.max(0, (upTo - previous) / every - 1);
      // The empty ones still take their time, from the end of the last run or from their own start.
      const free =
        empty === 0 ? this.clock.now : Math.max(this.clock.now, previous + every) + empty * this.length;
      yield* this.complete(Math.max(upTo, free), (previous = upTo));
    }
  }

  /** A run that starts late reads all that has come by then, so it stands in for those that it missed. */
  private *allHistory(every: number): Work<void> {
    const [first, last] = this.run.arrivals;
    const triggers = new Triggers(every, this.length, first);
    this.checkRescans(every);
    for (let covered = -Infinity; covered < last; triggers.ran(this.clock.now - this.length)) {
      this.backlog.offsets.fill(0);
      covered = yield* this.complete(triggers.next);
    }
  }

  /** Runs once, and again after each crash that interrupts it. Gives the last arrival time that it covered. */
  private *complete(start: number, upTo?: number): Work<number> {
    const offsets = [...this.backlog.offsets];
    for (; ; start = Math.max(start, this.crash().to)) {
      if (this.crashAt <= start) continue;
      this.backlog.offsets = [...offsets];
      this.topology = new Topology(this.run, (node) => [new BatchStage(this, node)]);
      if (yield* this.runBatch(start, upTo ?? start)) return upTo ?? start;
    }
  }

  protected finish(): void {
    for (const stage of this.topology.stages) {
      this.settle(stage);
      stage.flush();
    }
  }

  protected override inputsToHold(stage: BatchStage): number {
    return stage.sorts ? 1 : super.inputsToHold(stage);
  }

  private checkRescans(every: number): void {
    const [first, last] = this.run.arrivals;
    const step = Math.max(every, this.length);
    const runs = Math.ceil((last - ceilTo(first, every)) / step) + 1;
    let reads = 0;
    for (let index = 0; index < runs - 1 && runs <= MAX_RUNS; index++) {
      for (const events of this.run.sources.values())
        reads += arrivedBy(events, ceilTo(first, every) + index * step);
    }
    if (runs <= MAX_RUNS && reads <= MAX_RESCANNED) return;
    const work =
      runs > MAX_RUNS
        ? `is ${formatNumber(runs)} runs, and the budget is ${formatNumber(MAX_RUNS)}`
        : `rereads ${formatNumber(reads)} rows, and the budget is ${formatNumber(MAX_RESCANNED)}`;
    throw new BadInput({
      setting: ['run', 'every'],
      message: `Reading all history every ${formatDuration(every)} ${work}. Run it less often, or read less.`,
      remedy: { setting: ['run', 'scope'], values: ['interval'] },
    });
  }
}
