import { ceilTo, formatDuration } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { formatNumber } from '../../base/words';
import type { Scheduled } from '../../operator/context';
import { isInstant } from '../../schema/graph';
import { FrameKind, NEVER, NO_NODE } from '../../trace/frames';
import type { Checkpoint } from '../../trace/job-events';
import type { Recorder } from '../../trace/recorder/recorder';
import { BUDGET } from '../budget';
import { Phase, type Clock } from '../clock';
import type { OperatorSnapshot } from '../operator-host';
import type { Deployment } from './deployment';
import { Overtaking, type InFlight } from './overtaking';
import type { Task } from './task';

/** A silence with more barriers than this keeps only its first and its last. */
const QUIET_BARRIERS = 16;
/** Flink keeps so many triggers that fell due while there was no room for another checkpoint. */
const WAITING_TRIGGERS = 1000;

/** What a checkpoint saved. */
export interface Saved {
  checkpoint: number;
  /** By node index: a source's offsets, and what each subtask of any other node gave. */
  offsets: number[][];
  snapshots: OperatorSnapshot[][];
  inFlight: readonly InFlight[];
}

interface Underway extends Saved {
  /** Tasks that have not passed its barrier on yet. */
  missing: number;
  /** Whether a crash could restore it. If not, its state need not be copied. */
  needed: boolean;
  timeout?: Scheduled;
}

/** What a coordinator takes over from the one before, and needs of the job. */
export interface Charge {
  restored: Saved | undefined;
  /** The timeouts in a row so far. As in Flink, a crash does not clear the count. */
  failures: number;
  /** When a fault will end this attempt; infinity if none will. */
  crashAt: number;
  /** Called when a checkpoint times out that is one more than the job tolerates. */
  fail(checkpoint: number): void;
}

/** Starts checkpoints, and completes them or lets them time out. One for each attempt. */
export class Coordinator {
  /** The latest complete checkpoint. */
  latest?: Saved;
  failures: number;
  /** Up to when it has taken for granted that nothing happens, as a crash would. */
  foresaw = -Infinity;
  crashAt: number;
  private readonly underway = new Map<number, Underway>();
  /** When the next periodic checkpoint is or was due; infinity if none is to come. */
  private due = Infinity;
  private periodic?: Scheduled;
  private number: number;
  /** The last frame when the previous barrier had done all that it could at once. */
  private quietSince = -1;

  constructor(
    private readonly recorder: Recorder,
    private readonly clock: Clock,
    private readonly deployment: Deployment,
    private readonly charge: Charge,
  ) {
    ({ restored: this.latest, failures: this.failures, crashAt: this.crashAt } = charge);
    this.number = recorder.checkpoints.at(-1)?.number ?? 0;
  }

  start(from: number): void {
    const every = this.recorder.graph.run.checkpointEvery;
    if (every !== undefined) this.due = ceilTo(from, every);
    this.scheduleBarrier();
  }

  /** The checkpoint that ends the drain, once that has passed every task. It cannot time out, and none follows it. */
  finish(): void {
    if (this.periodic) this.periodic.cancelled = true;
    this.due = Infinity;
    this.clock.schedule(this.clock.now, Phase.Drain, () => this.trigger(true));
  }

  acknowledge(checkpoint: number, task: Task): void {
    const underway = this.underway.get(checkpoint)!;
    if (underway.needed) {
      const reader = this.deployment.readers.get(task);
      if (reader) underway.offsets[task.node.index] = reader.snapshot();
      else (underway.snapshots[task.node.index] ??= []).push(task.snapshot());
    }
    if (--underway.missing > 0) return;
    if (this.deployment.overtaking?.checkpoint === checkpoint)
      this.recorder.checkpoints[checkpoint]!.overtaken = underway.inFlight.length;
    this.end(checkpoint, 'complete');
    this.latest = underway;
    this.failures = 0;
    this.scheduleBarrier();
    for (const { operator } of this.deployment.tasks) operator.committer?.onCheckpointComplete(checkpoint);
  }

  /** A trigger that finds no room waits, and runs as soon as a checkpoint ends. */
  private scheduleBarrier(): void {
    const { clock, recorder } = this;
    const { checkpointEvery: every = 0, concurrentCheckpoints } = recorder.graph.run;
    if (this.periodic || this.due === Infinity || this.underway.size >= concurrentCheckpoints) return;
    this.due = Math.max(this.due, ceilTo(clock.now, every) - WAITING_TRIGGERS * every);
    this.periodic = clock.schedule(this.due, Phase.Barriers, () => {
      // Flink takes no checkpoint until the queued records of the one that it restored are handled.
      this.due = this.deployment.recovering
        ? Math.max(this.due + every, ceilTo(clock.next, every))
        : this.takePeriodic(every);
      this.periodic = undefined;
      this.scheduleBarrier();
    });
  }

  /** Gives when the next is due. */
  private takePeriodic(every: number): number {
    const wasQuiet = this.quietSince === this.recorder.frames.last;
    this.trigger(false);
    this.quietSince = this.recorder.frames.last;
    const skipped = this.isOver ? Infinity : wasQuiet ? this.barriersToSkip(this.due, every) : 0;
    if (skipped > 0) this.foresaw = this.clock.next;
    if (skipped === Infinity) return Infinity;
    this.number += skipped;
    return this.due + (skipped + 1) * every;
  }

  /** Whether nothing is left to happen, and no write waits for another checkpoint. */
  private get isOver(): boolean {
    return (
      this.clock.next === Infinity &&
      !this.deployment.tasks.some(({ operator }) => operator.committer?.awaitsCheckpoint)
    );
  }

  /** After the barrier of an instant that changed nothing: how many more such to leave out of the trace. */
  private barriersToSkip(at: number, every: number): number {
    const { next } = this.clock;
    if (this.underway.size > 0 || next === Infinity) return 0;
    // The last barrier of the silence stays, since a crash that ends it restores that one.
    const lastOfSilence = ceilTo(next, every) - every;
    const between = (lastOfSilence - at) / every - 1;
    return between > QUIET_BARRIERS ? between : 0;
  }

  private trigger(final: boolean): void {
    const { recorder, clock, deployment } = this;
    const { checkpointEvery = 0, checkpointTimeout, unaligned } = recorder.graph.run;
    const checkpoint = recorder.checkpoints.length;
    if (checkpoint === BUDGET.checkpoints) this.refuse();
    recorder.frames.begin(clock.now, FrameKind.Barrier, NO_NODE, checkpoint);
    recorder.checkpoints.push({
      number: ++this.number,
      started: recorder.frames.last,
      outcome: 'pending',
      ended: NEVER,
      final,
    });

    // Where nothing takes time every checkpoint completes at once, so only the last before a crash matters.
    const instant = isInstant(recorder.graph);
    const needed = !final && (!instant || clock.now + checkpointEvery >= this.crashAt);
    const overtaking = unaligned && !instant && !final ? new Overtaking(checkpoint) : undefined;
    deployment.overtaking ??= overtaking;
    const underway: Underway = {
      checkpoint,
      offsets: [],
      snapshots: [],
      inFlight: overtaking?.inFlight ?? [],
      missing: deployment.tasks.length,
      needed,
    };
    this.underway.set(checkpoint, underway);
    for (const source of deployment.readers.keys()) source.passBarrier(checkpoint);
    if (underway.missing === 0 || final) return;
    underway.timeout = clock.schedule(clock.now + checkpointTimeout, Phase.Barriers, () =>
      this.expire(checkpoint),
    );
  }

  private expire(checkpoint: number): void {
    this.recorder.frames.begin(this.clock.now, FrameKind.Timeout, NO_NODE, checkpoint);
    this.end(checkpoint, 'timed-out');
    if (++this.failures > this.recorder.graph.run.tolerableFailures) {
      this.failures = 0;
      return this.charge.fail(checkpoint);
    }
    for (const task of this.deployment.tasks) task.stopAligning(checkpoint);
    this.scheduleBarrier();
  }

  private end(checkpoint: number, outcome: Checkpoint['outcome']): void {
    const { timeout } = this.underway.get(checkpoint)!;
    if (timeout) timeout.cancelled = true;
    this.underway.delete(checkpoint);
    if (this.deployment.overtaking?.checkpoint === checkpoint) this.deployment.overtaking = undefined;
    Object.assign(this.recorder.checkpoints[checkpoint]!, { outcome, ended: this.recorder.frames.last });
  }

  private refuse(): never {
    const interval = formatDuration(this.recorder.graph.run.checkpointEvery!);
    throw new BadInput({
      message: `At ${interval}, this run takes more than ${formatNumber(BUDGET.checkpoints)} checkpoints. Make it longer.`,
      setting: ['run', 'checkpointEvery'],
    });
  }
}
