import { SECOND } from '../../base/duration';
import type { Work } from '../../base/work';
import { watermark } from '../../nodes/watermark/type';
import { isA } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { NO_RECORD } from '../../trace/records';
import type { Run } from '../../trace/run';
import { WatermarkLog } from '../../trace/watermark-log';
import { cannotRewind } from '../topology/backlog';
import { Triggers } from '../topology/batch-schedule';
import { BatchedJob } from '../topology/batched-job';
import { Topology } from '../topology/topology';
import { SparkStage } from './stage';
import { watermarksOf } from './watermarks';

export const DEFAULT_TRIGGER = 10 * SECOND;

/** The `spark` model: Structured Streaming's micro-batches. */
export function runSpark(run: Run): Work<void> {
  return new Query(run).work();
}

/** What the checkpoint location holds after a batch commits. Unlike Flink, Spark saves its watermark. */
interface Committed {
  offsets: number[];
  state: unknown[];
  progress: Pick<SparkStage, 'newest' | 'watermark'>[];
}

class Query extends BatchedJob<SparkStage> {
  /** By node: the record that gives the running batch its watermark, fixed before the batch reads anything. */
  private causes: number[] = [];
  private watermarks: number[] = [];
  private drained = false;

  *work(): Work<void> {
    const { run, backlog } = this;
    const { every = DEFAULT_TRIGGER, end } = run.graph.run;
    const triggers = new Triggers(every, this.length, run.arrivals[0]);
    /** The offset log: how far a batch that did not commit had meant to read. */
    let planned: number | undefined;
    for (const node of run.graph.nodes) {
      if (isA(node, watermark)) run.logs[node.index]!.partitions.push(new WatermarkLog());
    }
    this.deploy();

    while (!this.drained) {
      this.planWatermarks();
      // A batch with no rows and the same watermark would change nothing.
      const due = planned !== undefined || this.movesWatermark() ? -Infinity : backlog.nextArrival;
      const start = triggers.firstFrom(end === 'drain' ? Math.min(due, run.arrivals[1]) : due);
      if (start === Infinity && this.crashAt === Infinity) return;

      const doomed = this.crashAt <= start + this.length ? this.committed() : undefined;
      if (start < this.crashAt) {
        planned ??= start;
        if (yield* this.runBatch(start, planned)) {
          triggers.ran(start);
          planned = undefined;
          continue;
        }
      }
      const { from, to } = this.crash();
      if (planned === undefined) triggers.suspend(from, to);
      else triggers.next = to;
      this.restore(doomed!);
    }
  }

  protected finish(): void {
    const { run } = this;
    this.drained = run.graph.run.end === 'drain' && run.batches.at(-1)!.upTo >= run.arrivals[1];
    if (this.drained) run.frames.begin(this.clock.now, FrameKind.Drain);
    for (const stage of this.topology.stages) {
      const next = this.drained ? Infinity : this.watermarks[stage.node.index]!;
      this.settle(stage);
      if (isA(stage.node, watermark) && next > stage.watermark && !this.drained) {
        stage.beginFrame(FrameKind.Watermark);
      }
      this.logWatermark(stage, next);
      stage.advance(next);
    }
  }

  private deploy(): void {
    const initial = watermarksOf(this.run.graph, () => -Infinity);
    this.topology = new Topology(this.run, (node) => [new SparkStage(this, node)]);
    for (const stage of this.topology.stages) stage.watermark = initial[stage.node.index]!;
  }

  private planWatermarks(): void {
    const { graph, records } = this.run;
    this.causes = this.topology.stages.map((stage) => stage.newest);
    this.watermarks = watermarksOf(graph, ({ index }) =>
      this.causes[index] === NO_RECORD ? -Infinity : records.time(this.causes[index]!),
    );
  }

  private movesWatermark(): boolean {
    return this.topology.stages.some((stage) => this.watermarks[stage.node.index]! > stage.watermark);
  }

  /** The 0 that a watermark starts at is no claim about the data, so the trace leaves it out. */
  private logWatermark(
    { log, frame, node }: SparkStage,
    value: number,
    cause = this.causes[node.index],
  ): void {
    if (value <= 0) return;
    log.partitions[0]?.change(frame, value, false, cause);
    log.watermark.change(frame, value, false);
  }

  private committed(): Committed {
    return {
      offsets: [...this.backlog.offsets],
      state: this.topology.snapshot(),
      progress: this.topology.stages.map((stage) => ({ newest: stage.newest, watermark: stage.watermark })),
    };
  }

  private restore({ offsets, state, progress }: Committed): void {
    this.drained = false;
    this.deploy();
    this.topology.restore(state);
    for (const [index, stage] of this.topology.stages.entries()) {
      Object.assign(stage, progress[index]);
      const moved = stage.log.partitions[0];
      const cause = moved?.cause.at(moved.value.view().lastIndexOf(stage.watermark));
      this.logWatermark(stage, stage.watermark, cause);
    }
    this.backlog.offsets = offsets;
    this.backlog.skipTo(this.clock.now, cannotRewind(this.run));
  }
}
