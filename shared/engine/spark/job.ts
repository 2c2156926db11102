import { SECOND } from '../../base/duration';
import type { Work } from '../../base/work';
import { makesWatermarks } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import type { Recorder } from '../../trace/recorder/recorder';
import { NO_RECORD } from '../../trace/records';
import type { OperatorSnapshot } from '../operator-host';
import { plansFor } from '../plans';
import { cannotRewind } from '../topology/backlog';
import { BatchSchedule } from '../topology/batch-schedule';
import { BatchedJob } from '../topology/batched-job';
import { Topology } from '../topology/topology';
import { SparkStage } from './stage';
import { watermarksOf } from './watermarks';

export const DEFAULT_TRIGGER = 10 * SECOND;

/** The `spark` model: Structured Streaming's micro-batches. */
export function runSpark(recorder: Recorder): Work<void> {
  return new Query(recorder).work();
}

/** What the checkpoint location holds after a batch commits. Unlike Flink, Spark saves its watermark. */
interface Committed {
  offsets: number[];
  state: OperatorSnapshot[];
  progress: Pick<SparkStage, 'newest' | 'mover' | 'watermark'>[];
}

class Query extends BatchedJob<SparkStage> {
  private readonly plans = plansFor('spark', this.recorder.input);
  /** By node: the record that gives the running batch its watermark, fixed before the batch reads anything. */
  private causes: number[] = [];
  private watermarks: number[] = [];
  private drained = false;

  *work(): Work<void> {
    const { recorder, backlog } = this;
    const { every = DEFAULT_TRIGGER, end } = recorder.graph.run;
    const schedule = new BatchSchedule(every, this.length, recorder.input.arrivals[0]);
    /** The offset log: how far a batch that did not commit had meant to read. */
    let planned: number | undefined;

    this.deploy();

    while (!this.drained) {
      this.planWatermarks();
      // A batch with no rows and the same watermark would change nothing.
      const due = planned !== undefined || this.movesWatermark() ? -Infinity : backlog.nextArrival;
      const start = schedule.firstFrom(end === 'drain' ? Math.min(due, recorder.input.arrivals[1]) : due);
      if (start === Infinity && this.crashAt === Infinity) return;

      // State is copied only for a batch that a crash will interrupt.
      const lastCommit = this.crashAt <= start + this.length ? this.committed() : undefined;
      if (this.isUpAt(start)) {
        planned ??= start;
        if (yield* this.runBatch(start, planned)) {
          schedule.ran(start);
          planned = undefined;
          continue;
        }
      }
      const { from, to } = this.crash();
      if (planned === undefined) schedule.suspend(from, to);
      else schedule.next = to;
      this.restore(lastCommit!);
    }
  }

  protected finish(): void {
    const { recorder } = this;
    this.drained =
      recorder.graph.run.end === 'drain' && recorder.batches.at(-1)!.upTo >= recorder.input.arrivals[1];
    if (this.drained) recorder.frames.begin(this.clock.now, FrameKind.Drain);
    for (const stage of this.topology.stages) {
      const next = this.drained ? Infinity : this.watermarks[stage.node.index]!;
      this.settle(stage);
      if (makesWatermarks(stage.node) && next > stage.watermark && !this.drained) {
        stage.beginFrame(FrameKind.Watermark);
      }
      if (next > stage.watermark) stage.mover = this.causes[stage.node.index]!;
      stage.logWatermark(next);
      stage.advance(next);
    }
  }

  private deploy(): void {
    const initial = watermarksOf(this.recorder.graph, this.plans, () => -Infinity);
    this.topology = new Topology(this.recorder, (node) => [
      new SparkStage(this, node, this.plans[node.index]!),
    ]);
    for (const stage of this.topology.stages) stage.watermark = initial[stage.node.index]!;
  }

  private planWatermarks(): void {
    const { graph, records } = this.recorder;
    this.causes = this.topology.stages.map((stage) => stage.newest);
    this.watermarks = watermarksOf(graph, this.plans, ({ index }) =>
      this.causes[index] === NO_RECORD ? -Infinity : records.time(this.causes[index]!),
    );
  }

  private movesWatermark(): boolean {
    return this.topology.stages.some((stage) => this.watermarks[stage.node.index]! > stage.watermark);
  }

  private committed(): Committed {
    return {
      offsets: [...this.backlog.offsets],
      state: this.topology.snapshot(),
      progress: this.topology.stages.map((stage) => ({
        newest: stage.newest,
        mover: stage.mover,
        watermark: stage.watermark,
      })),
    };
  }

  private restore({ offsets, state, progress }: Committed): void {
    this.drained = false;
    this.deploy();
    this.topology.restore(state);
    for (const [index, stage] of this.topology.stages.entries()) {
      Object.assign(stage, progress[index]);
      stage.logWatermark(stage.watermark);
    }
    this.backlog.offsets = offsets;
    this.backlog.skipTo(this.clock.now, cannotRewind(this.recorder));
  }
}
