import { ceilTo, formatDuration } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { formatNumber } from '../../base/words';
import { FrameKind, NEVER, NO_NODE } from '../../trace/frames';
import type { Checkpoint, Run } from '../../trace/run';
import { Phase, type Clock, type Scheduled } from '../clock';
import { isInstant } from './chaining';
import type { Deployment } from './deployment';
import type { Task } from './task';

export const MAX_CHECKPOINTS = 2_000_000;

/** A silence with more barriers than this keeps only its first and its last. */
const QUIET_BARRIERS = 16;

/** What a checkpoint saved: by node index, what each subtask gave. */
export interface Saved {
  checkpoint: number;
  snapshots: unknown[][];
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
    private readonly run: Run,
    private readonly clock: Clock,
    private readonly deployment: Deployment,
    /** When this attempt will crash, if it will. */
    private readonly crashAt: number,
    restored: Saved | undefined,
  ) {
    this.latest = restored;
    this.number = run.checkpoints.at(-1)?.number ?? 0;
  }

  start(from: number): void {
    const every = this.run.graph.run.checkpointEvery;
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
      (underway.snapshots[task.node.index] ??= []).push((reader ?? task.operator).snapshot());
    }
    if (--underway.missing > 0) return;
    this.end(checkpoint, 'complete');
    this.latest = underway;
    for (const { operator } of this.deployment.tasks) operator.onCheckpointComplete(checkpoint);
  }

  crash(): void {
    for (const checkpoint of this.underway.keys()) this.end(checkpoint, 'crashed');
  }

  private scheduleBarrier(at: number, every: number): void {
    this.periodic = this.clock.schedule(at, Phase.Barriers, () => {
      const quiet = this.quietSince === this.run.frames.last;
      this.trigger(false);
      this.quietSince = this.run.frames.last;
      const { next } = this.clock;
      if (next === Infinity && !this.deployment.tasks.some((task) => task.operator.awaitsCheckpoint)) return;
      const silent = quiet && this.underway.size === 0 ? (ceilTo(next, every) - at) / every - 2 : 0;
      const skipped = silent > QUIET_BARRIERS && next !== Infinity ? silent : 0;
      this.number += skipped;
      this.scheduleBarrier(at + (skipped + 1) * every, every);
    });
  }

  private trigger(final: boolean): void {
    const { run, clock, deployment } = this;
    const { checkpointEvery = 0, checkpointTimeout } = run.graph.run;
    const checkpoint = run.checkpoints.length;
    if (checkpoint === MAX_CHECKPOINTS) this.refuse(final);
    run.frames.begin(clock.now, FrameKind.Barrier, NO_NODE, checkpoint);
    run.checkpoints.push({
      number: ++this.number,
      started: run.frames.last,
      outcome: 'pending',
      ended: NEVER,
      final,
    });

    // Where nothing takes time every checkpoint completes at once, so only the last before a crash matters.
    const instant = isInstant(run.graph);
    const needed = this.crashAt !== Infinity && (!instant || clock.now + checkpointEvery >= this.crashAt);
    const underway: Underway = { checkpoint, snapshots: [], missing: deployment.tasks.length, needed };
    this.underway.set(checkpoint, underway);
    for (const source of deployment.readers.keys()) source.passBarrier(checkpoint);
    if (underway.missing === 0) return;
    underway.timeout = clock.schedule(clock.now + checkpointTimeout, Phase.Barriers, () =>
      this.expire(checkpoint),
    );
  }

  private expire(checkpoint: number): void {
    this.run.frames.begin(this.clock.now, FrameKind.Timeout, NO_NODE, checkpoint);
    this.end(checkpoint, 'timed-out');
    for (const task of this.deployment.tasks) task.stopAligning(checkpoint);
    if (this.run.checkpoints[checkpoint]!.final) this.trigger(true);
  }

  private end(checkpoint: number, outcome: Checkpoint['outcome']): void {
    const { timeout } = this.underway.get(checkpoint)!;
    if (timeout) timeout.cancelled = true;
    this.underway.delete(checkpoint);
    Object.assign(this.run.checkpoints[checkpoint]!, { outcome, ended: this.run.frames.last });
  }

  private refuse(final: boolean): never {
    const setting = final ? 'checkpointTimeout' : 'checkpointEvery';
    const interval = formatDuration(this.run.graph.run[setting]!);
    throw new BadInput({
      message: `At ${interval}, this run takes more than ${formatNumber(MAX_CHECKPOINTS)} checkpoints. Make it longer.`,
      setting: ['run', setting],
    });
  }
}
