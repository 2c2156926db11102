import type { Work } from '../../base/work';
import { source } from '../../nodes/source/type';
import { scriptedPoints, watermark } from '../../nodes/watermark/type';
import { isA } from '../../schema/graph';
import { FrameKind, NEVER, NO_NODE } from '../../trace/frames';
import { NO_CHECKPOINT, type Run } from '../../trace/run';
import { checkBudget } from '../budget';
import { Clock, Phase } from '../clock';
import { outagesOf, type Outage } from '../outages';
import { progressAt } from '../progress';
import { shareLogs } from './chaining';
import { Coordinator } from './coordinator';
import { Deployment } from './deployment';

const STEPS_PER_PAUSE = 32;
const PAUSES_PER_BUDGET_CHECK = 32;
/** By this many frames, the size of the whole trace can be foreseen. */
const FRAMES_TO_FORESEE = 50_000;

/** The `flink` model: each record goes through the graph on its own, on a simulated clock. */
export function runFlink(run: Run, savepoint?: Savepoint): Work<void> {
  return advance(run, new Job(run, savepoint), Infinity);
}

/** What each node's subtasks held when a job was stopped, by node index. A job resumes from it at `at`. */
export interface Savepoint {
  at: number;
  snapshots: unknown[][];
}

/** Runs a job in which nothing takes time up to an instant, and stops it there, short of a drain at that instant. */
export function* stopFlink(run: Run, at: number): Work<Savepoint> {
  const job = new Job(run, undefined, at);
  yield* advance(run, job, at);
  return { at, snapshots: job.snapshots() };
}

function* advance(run: Run, { clock }: Job, until: number): Work<void> {
  let foreseen = false;
  for (let pauses = 1; ; pauses++) {
    for (let steps = 0; steps < STEPS_PER_PAUSE; steps++) if (!clock.step(until)) return;
    if (pauses % PAUSES_PER_BUDGET_CHECK === 0) checkBudget(run);
    if (!foreseen && run.frames.last > FRAMES_TO_FORESEE) {
      foreseen = true;
      const read = [...run.sources.keys()].reduce(
        (sum, index) => sum + run.logs[index]!.taken.frame.length,
        1,
      );
      run.expect((1.1 * [...run.sources.values()].reduce((sum, { order }) => sum + order.length, 0)) / read);
    }
    yield progressAt(run, clock.now);
  }
}

/** The life of a job: its start, its crashes and restarts, and its drain. */
class Job {
  readonly clock: Clock;
  private readonly outages: Outage[];
  private readonly drainAt: number;
  private deployment!: Deployment;
  private coordinator?: Coordinator;
  private drained = false;

  constructor(
    private readonly run: Run,
    private readonly savepoint?: Savepoint,
    private readonly stopAt = Infinity,
  ) {
    const [first, last] = [savepoint?.at ?? run.arrivals[0], run.arrivals[1]];
    const points = run.graph.nodes.flatMap((node) =>
      isA(node, watermark) ? scriptedPoints(node.settings) : [],
    );
    this.outages = outagesOf(run.graph.run);
    this.drainAt = points.reduce(
      (at, point) => Math.max(at, point.at),
      Math.max(last, this.outages.at(-1)?.to ?? last),
    );
    this.clock = new Clock(
      points.reduce((at, point) => Math.min(at, point.at), Math.min(first, this.outages[0]?.from ?? first)),
    );
    shareLogs(run);
    run.frames.begin(this.clock.now, FrameKind.Start);
    this.deploy(run.graph.run.parallelism);
  }

  snapshots(): unknown[][] {
    return this.run.graph.nodes.map((node) =>
      this.deployment.subtasksOf(node).map(({ operator }) => operator.snapshot()),
    );
  }

  private deploy(parallelism: number): void {
    const { run, clock } = this;
    const saved = this.coordinator?.latest;
    const outage = this.outages[run.attempts.length];
    const restarting = run.attempts.length > 0;
    run.attempts.push({
      started: run.frames.last,
      crashed: NEVER,
      parallelism,
      restored: saved?.checkpoint ?? NO_CHECKPOINT,
    });

    const deployment = (this.deployment = new Deployment(run, clock, {
      acknowledge: (checkpoint, task) => coordinator.acknowledge(checkpoint, task),
      exhausted: () => this.scheduleDrain(),
    }));
    const coordinator = new Coordinator(run, clock, deployment, outage?.from ?? Infinity, saved);
    this.coordinator = coordinator;

    for (const task of deployment.tasks) {
      const snapshots = (saved ?? this.savepoint)?.snapshots[task.node.index];
      const reader = deployment.readers.get(task);
      if (restarting && isA(task.node, source) && !task.node.settings.replayable) reader!.skipToNow();
      else if (snapshots && reader) reader.restore(snapshots[0] as number[]);
      else if (snapshots) task.operator.restore(snapshots);
    }
    for (const task of deployment.tasks) task.operator.start();
    for (const reader of deployment.readers.values()) reader.resume();
    coordinator.start(Math.max(clock.now, run.arrivals[0]));
    if (outage) clock.schedule(outage.from, Phase.Faults, () => this.crash(outage));
    this.scheduleDrain();
  }

  private crash(outage: Outage): void {
    const { run, clock } = this;
    const attempt = run.attempts.at(-1)!;
    run.frames.begin(clock.now, FrameKind.Crash, NO_NODE, run.attempts.length - 1);
    attempt.crashed = run.frames.last;
    clock.clear();
    this.coordinator!.crash();
    for (const task of this.deployment.tasks) task.logStall(task.outbox.stalledSince ?? clock.now);
    for (const log of run.logs)
      log.crash(attempt.crashed, this.coordinator!.latest?.checkpoint ?? NO_CHECKPOINT);
    for (const { frame, size } of run.queues) {
      if (frame.length === 0) continue;
      frame.push(attempt.crashed);
      size.push(0);
    }
    clock.schedule(outage.to, Phase.Faults, () => {
      run.frames.begin(clock.now, FrameKind.Restart, NO_NODE, run.attempts.length);
      this.deploy(outage.parallelism ?? attempt.parallelism);
    });
  }

  private scheduleDrain(): void {
    if (this.run.graph.run.end === 'drain' && this.drainAt < this.stopAt)
      this.clock.schedule(this.drainAt, Phase.Drain, () => this.drain());
  }

  /** A source that is held back still has rows to read when the drain is due. It asks again after its last. */
  private drain(): void {
    const readers = [...this.deployment.readers.values()];
    for (const reader of readers) reader.end();
    if (this.drained || readers.some((reader) => !reader.exhausted)) return;
    this.drained = true;
    this.run.frames.begin(this.clock.now, FrameKind.Drain);
    for (const task of this.deployment.readers.keys()) task.advance(Infinity);
    this.coordinator!.finish();
  }
}
