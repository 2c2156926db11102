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
import type { Task } from './task';

/** A silence with more barriers than this keeps only its first and its last. */
const QUIET_BARRIERS = 16;

/** What a checkpoint saved. */
export interface Saved {
  checkpoint: number;
  /** By node index: a source's offsets, and what each subtask of any other node gave. */
  offsets: number[][];
  snapshots: OperatorSnapshot[][];
}

interface Underway extends Saved {
  /** Tasks that have not passed its barrier on yet. */
  missing: number;
  /** Whether a crash could restore it. If not, its state need not be copied. */
  needed: boolean;
  timeout?: Scheduled;
}

/** Starts checkpoints, and completes them or lets them time out. One for each attempt. */
export class Coordinator {
  /** The latest complete checkpoint. */
  latest?: Saved;
  private readonly underway = new Map<number, Underway>();
  private periodic?: Scheduled;
  private number: number;
  /** The last frame when the previous barrier had done all that it could at once. */
  private quietSince = -1;

  constructor(
    private readonly recorder: Recorder,
    private readonly clock: Clock,
    private readonly deployment: Deployment,
    /** When this attempt will crash, if it will. */
    private readonly crashAt: number,
    restored: Saved | undefined,
  ) {
    this.latest = restored;
    this.number = recorder.checkpoints.at(-1)?.number ?? 0;
  }

  start(from: number): void {
    const every = this.recorder.graph.run.checkpointEvery;
    if (every !== undefined) this.scheduleBarrier(ceilTo(from, every), every);
  }

  /** The checkpoint that ends the drain. No periodic one follows it. */
  finish(): void {
    if (this.periodic) this.periodic.cancelled = true;
    this.trigger(true);
  }

  acknowledge(checkpoint: number, task: Task): void {
    const underway = this.underway.get(checkpoint)!;
    if (underway.needed) {
      const reader = this.deployment.readers.get(task);
      if (reader) underway.offsets[task.node.index] = reader.snapshot();
      else (underway.snapshots[task.node.index] ??= []).push(task.snapshot());
    }
    if (--underway.missing > 0) return;
    this.end(checkpoint, 'complete');
    this.latest = underway;
    for (const { operator } of this.deployment.tasks) operator.committer?.onCheckpointComplete(checkpoint);
  }

  crash(): void {
    for (const checkpoint of this.underway.keys()) this.end(checkpoint, 'crashed');
  }

  private scheduleBarrier(at: number, every: number): void {
    this.periodic = this.clock.schedule(at, Phase.Barriers, () => {
      const wasQuiet = this.quietSince === this.recorder.frames.last;
      this.trigger(false);
      this.quietSince = this.recorder.frames.last;
      if (this.isOver) return;
      const skipped = wasQuiet ? this.barriersToSkip(at, every) : 0;
      this.number += skipped;
      this.scheduleBarrier(at + (skipped + 1) * every, every);
    });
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
    const { checkpointEvery = 0, checkpointTimeout } = recorder.graph.run;
    const checkpoint = recorder.checkpoints.length;
    if (checkpoint === BUDGET.checkpoints) this.refuse(final);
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
    const needed = this.crashAt !== Infinity && (!instant || clock.now + checkpointEvery >= this.crashAt);
    const underway: Underway = {
      checkpoint,
      offsets: [],
      snapshots: [],
      missing: deployment.tasks.length,
      needed,
    };
    this.underway.set(checkpoint, underway);
    for (const source of deployment.readers.keys()) source.passBarrier(checkpoint);
    if (underway.missing === 0) return;
    underway.timeout = clock.schedule(clock.now + checkpointTimeout, Phase.Barriers, () =>
      this.expire(checkpoint),
    );
  }

  private expire(checkpoint: number): void {
    this.recorder.frames.begin(this.clock.now, FrameKind.Timeout, NO_NODE, checkpoint);
    this.end(checkpoint, 'timed-out');
    for (const task of this.deployment.tasks) task.stopAligning(checkpoint);
    if (this.recorder.checkpoints[checkpoint]!.final) this.trigger(true);
  }

  private end(checkpoint: number, outcome: Checkpoint['outcome']): void {
    const { timeout } = this.underway.get(checkpoint)!;
    if (timeout) timeout.cancelled = true;
    this.underway.delete(checkpoint);
    Object.assign(this.recorder.checkpoints[checkpoint]!, { outcome, ended: this.recorder.frames.last });
  }

  private refuse(final: boolean): never {
    const setting = final ? 'checkpointTimeout' : 'checkpointEvery';
    const interval = formatDuration(this.recorder.graph.run[setting]!);
    throw new BadInput({
      message: `At ${interval}, this run takes more than ${formatNumber(BUDGET.checkpoints)} checkpoints. Make it longer.`,
      setting: ['run', setting],
    });
  }
}
