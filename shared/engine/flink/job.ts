import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import { source } from '../../nodes/source/type';
import { scriptedPoints, watermark } from '../../nodes/watermark/type';
import type { Plans } from '../../operator/plan';
import { isA } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { NO_CHECKPOINT } from '../../trace/job-events';
import { Run } from '../../trace/reader/run';
import { Recorder } from '../../trace/recorder/recorder';
import { rowCount, type RunInput } from '../../trace/run-input';
import { checkBudget } from '../budget';
import { Clock, Phase } from '../clock';
import { outagesOf, type Outage } from '../outages';
import { plansFor } from '../plans';
import { progressAt } from '../progress';
import { shareLogs } from './chaining';
import { Coordinator, type Saved } from './coordinator';
import { Deployment } from './deployment';
import { LoopWatch } from './loop-watch';
import { migrate, type Savepoint } from './savepoint';
import { resumedInput } from './savepoint-input';

const STEPS_PER_PAUSE = 32;
const PAUSES_PER_BUDGET_CHECK = 32;
/** By this many frames, the size of the whole trace can be foreseen. */
const FRAMES_TO_FORESEE = 50_000;

/** The `flink` model: each record goes through the graph on its own, on a simulated clock. */
export function runFlink(recorder: Recorder): Work<void> {
  return advance(recorder, new Job(recorder), Infinity);
}

/** Runs a job in which nothing takes time up to an instant, and stops it there, short of a drain at that instant. */
export function* stopFlink(input: RunInput, at: number): Work<{ run: Run; saved: Savepoint }> {
  const recorder = new Recorder(input);
  const job = new Job(recorder, { stopAt: at });
  yield* advance(recorder, job, at);
  return { run: new Run(recorder), saved: { at, snapshots: job.snapshots() } };
}

/** Runs a job from the savepoint of another, with as much of its state as fits. */
export function* resumeFlink(rest: RunInput, stopped: Run, saved: Savepoint): Work<Run> {
  const { input, afresh } = yield* resumedInput(rest, stopped.graph);
  const recorder = new Recorder(input);
  yield* advance(
    recorder,
    new Job(recorder, { savepoint: { at: saved.at, snapshots: migrate(saved, stopped, recorder, afresh) } }),
    Infinity,
  );
  return new Run(recorder);
}

export function* advance(recorder: Recorder, { clock }: Job, until: number): Work<void> {
  let foreseen = false;
  for (let pauses = 1; ; pauses++) {
    for (let steps = 0; steps < STEPS_PER_PAUSE; steps++) if (!clock.step(until)) return;
    if (pauses % PAUSES_PER_BUDGET_CHECK === 0) checkBudget(recorder);
    if (!foreseen && recorder.frames.last > FRAMES_TO_FORESEE) {
      foreseen = true;
      const read = recorder.records.sources.reduce(
        (sum, { node }) => sum + recorder.nodes[node]!.received.length,
        1,
      );
      recorder.expect((1.1 * rowCount(recorder.input)) / read);
    }
    yield progressAt(recorder.input, clock.now);
  }
}

/** How a job begins and ends, if not with its first row and its drain. */
interface Bounds {
  savepoint?: Savepoint;
  stopAt?: number;
  /** The same job without faults, as it stands just before the first. The recorder is a fork of its own. */
  trunk?: Job;
}

/** The life of a job: its start, its crashes and restarts, and its drain. */
export class Job {
  readonly clock: Clock;
  /** Those still to come. */
  private readonly outages: Outage[];
  private readonly drainAt: number;
  private readonly savepoint?: Savepoint;
  private readonly stopAt: number;
  private readonly plans: Plans['flink'][];
  private deployment!: Deployment;
  private coordinator?: Coordinator;
  private readonly loopWatch: LoopWatch;
  private drained = false;

  constructor(
    private readonly recorder: Recorder,
    { savepoint, stopAt = Infinity, trunk }: Bounds = {},
  ) {
    [this.savepoint, this.stopAt] = [savepoint, stopAt];
    const [first, last] = [savepoint?.at ?? recorder.input.arrivals[0], recorder.input.arrivals[1]];
    const points = recorder.graph.nodes.flatMap((node) =>
      isA(node, watermark) ? scriptedPoints(node.settings) : [],
    );
    const { checkpointEvery, unaligned, concurrentCheckpoints } = recorder.graph.run;
    if (checkpointEvery !== undefined && unaligned && concurrentCheckpoints > 1) {
      throw new BadInput({
        message: 'Flink takes unaligned checkpoints only one at a time. Make this 1, or let them align.',
        setting: ['run', 'concurrentCheckpoints'],
      });
    }
    this.plans = plansFor('flink', recorder.input);
    this.outages = outagesOf(recorder.graph.run);
    this.drainAt = points.reduce(
      (at, point) => Math.max(at, point.at),
      Math.max(last, this.outages.at(-1)?.to ?? last),
    );
    this.clock = new Clock(
      points.reduce((at, point) => Math.min(at, point.at), Math.min(first, this.outages[0]?.from ?? first)),
    );
    this.loopWatch = new LoopWatch(recorder, this.drainAt);
    shareLogs(recorder);

    if (trunk) this.crashFrom(trunk);
    else this.deploy(recorder.graph.run.parallelism);
  }

  /** For a trunk: saves the state that a crash at this time would restore. False if it is too late for that. */
  expectCrash(at: number): boolean {
    // A crash puts the drain off.
    if (at <= this.clock.now || (this.recorder.graph.run.end === 'drain' && at > this.drainAt)) return false;
    this.coordinator!.crashAt = at;
    return true;
  }

  /** Whether it stands as it would have, had it known of that crash from the start. */
  canCrash(at: number): boolean {
    const { attempts, loop } = this.recorder;
    return attempts.length === 1 && !loop && this.coordinator!.foresaw <= at && at <= this.clock.next;
  }

  /** A crash only reads the deployment and the coordinator that it ends, so the trunk can go on with them. */
  private crashFrom({ deployment, coordinator }: Job): void {
    [this.deployment, this.coordinator] = [deployment, coordinator];
    this.clock.now = this.outages[0]!.from;
    this.crash(this.outages[0]!);
  }

  snapshots(): Savepoint['snapshots'] {
    return this.recorder.graph.nodes.map((node) =>
      this.deployment.subtasksOf(node).map((task) => task.snapshot()),
    );
  }

  private deploy(parallelism: number): void {
    const { recorder, clock } = this;
    const saved = this.coordinator?.latest;
    const [outage] = this.outages;
    const restarting = recorder.attempts.length > 0;
    recorder.start(clock.now, parallelism, saved?.checkpoint, saved?.inFlight);
    this.drained = false;

    const deployment = (this.deployment = this.newDeployment());
    const coordinator = new Coordinator(recorder, clock, deployment, {
      restored: saved,
      failures: this.coordinator?.failures ?? 0,
      crashAt: outage?.from ?? Infinity,
      fail: (checkpoint) => this.fail(checkpoint, saved),
    });
    this.coordinator = coordinator;

    for (const task of deployment.tasks) {
      const snapshots = (saved ?? this.savepoint)?.snapshots[task.node.index];
      const reader = deployment.readers.get(task);
      if (
        restarting &&
        isA(task.node, source) &&
        !task.node.settings.replayable &&
        !task.node.stream.isStatic
      )
        reader!.skipTo(recorder.attempts.at(-1)!.liveFrom);
      else if (saved && reader) reader.restore(saved.offsets[task.node.index]!);
      else if (snapshots) task.restore(snapshots, (key) => task.owns(key));
    }
    for (const task of deployment.tasks) task.operator.start?.();
    if (saved) deployment.requeue(saved.inFlight);
    for (const reader of deployment.readers.values()) reader.resume();
    coordinator.start(Math.max(clock.now, recorder.input.arrivals[0]));
    if (outage) clock.schedule(outage.from, Phase.Faults, () => this.crash(outage));
    this.scheduleDrain();
  }

  /** Apart from `deploy`, whose closures hold the checkpoint before: a snapshot keeps its deployment alive, and so would keep them all. */
  private newDeployment(): Deployment {
    return new Deployment(this.recorder, this.clock, this.plans, {
      acknowledge: (checkpoint, task) => this.coordinator!.acknowledge(checkpoint, task),
      exhausted: () => this.scheduleDrain(),
      drained: () => this.coordinator!.finish(),
    });
  }

  private crash(outage: Outage): void {
    this.outages.shift();
    this.loopWatch.reset();
    this.restart(outage);
  }

  /** A checkpoint has timed out that is one too many. */
  private fail(checkpoint: number, restored: Saved | undefined): void {
    const { recorder, clock, deployment } = this;
    recorder.loop = this.loopWatch.judge({
      restored,
      latest: this.coordinator!.latest,
      readers: [...deployment.readers.values()],
      faultsAhead: this.outages.length > 0,
    });
    if (recorder.loop) this.halt();
    else this.restart({ to: clock.now }, checkpoint);
  }

  private restart({ to, parallelism }: Pick<Outage, 'to' | 'parallelism'>, failedCheckpoint?: number): void {
    const { recorder, clock } = this;
    const attempt = recorder.attempts.at(-1)!;
    recorder.crash(clock.now, this.coordinator!.latest?.checkpoint ?? NO_CHECKPOINT, failedCheckpoint);
    this.halt();
    clock.schedule(to, Phase.Faults, () => this.deploy(parallelism ?? attempt.parallelism));
  }

  private halt(): void {
    const { clock, recorder } = this;
    clock.clear();
    for (const { node, outbox, subtask } of this.deployment.tasks)
      recorder.nodes[node.index]!.stall(outbox.stalledSince ?? clock.now, clock.now, subtask);
  }

  private scheduleDrain(): void {
    if (this.recorder.graph.run.end === 'drain' && this.drainAt < this.stopAt)
      this.clock.schedule(this.drainAt, Phase.Drain, () => this.drain());
  }

  /** A source that is held back still has rows to read when the drain is due. It asks again after its last. */
  private drain(): void {
    const readers = [...this.deployment.readers.values()];
    for (const reader of readers) reader.end();
    if (this.drained || readers.some((reader) => !reader.exhausted)) return;
    this.drained = true;
    this.recorder.frames.begin(this.clock.now, FrameKind.Drain);
    for (const task of this.deployment.readers.keys()) task.advance(Infinity);
  }
}
