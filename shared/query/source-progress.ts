import { firstIndex } from '../base/search';
import type { GraphNode } from '../schema/graph';
import { NO_CHECKPOINT } from '../trace/job-events';
import type { Run } from '../trace/reader/run';

/** How far a source has read, across crashes. It is cheap to make. */
export class SourceProgress {
  /** For each attempt, how many rows it took as read when it began. */
  readonly resumedAt: number[] = [];

  constructor(
    private readonly run: Run,
    private readonly source: GraphNode,
  ) {
    for (const [index, { liveFrom, restored }] of run.attempts.entries()) {
      if (index > 0 && !this.rewinds) this.resumedAt.push(this.arrivedBefore(liveFrom));
      else this.resumedAt.push(this.savedBy(restored));
    }
  }

  get rewinds(): boolean {
    return this.source.settings.replayable !== false;
  }

  /** When the row at a place in the order of arrival arrives; infinity past the last. */
  arrivalAt(position: number): number {
    const { order, arrivalTimes } = this.run.sources.get(this.source.index)!;
    return position < order.length ? arrivalTimes[order[position]!]! : Infinity;
  }

  arrivedBefore(time: number): number {
    const { length } = this.run.sources.get(this.source.index)!.order;
    return firstIndex(0, length, (position) => this.arrivalAt(position) >= time);
  }

  /** How many rows are behind it at a frame. A crash puts it back at once to where it will resume. */
  positionAt(frame: number): number {
    const attempt = this.attemptAt(frame);
    const down = frame >= this.run.attempts[attempt]!.crashed && this.rewinds;
    return (down ? this.resumedAt[attempt + 1] : undefined) ?? this.reachedBy(frame);
  }

  /** How many rows a checkpoint took as read. */
  savedBy(checkpoint: number): number {
    return checkpoint === NO_CHECKPOINT ? 0 : this.reachedBy(this.run.checkpoints[checkpoint]!.started);
  }

  private attemptAt(frame: number): number {
    return this.run.attempts.findLastIndex((attempt) => attempt.started <= frame);
  }

  private reachedBy(frame: number): number {
    const attempt = this.attemptAt(frame);
    const reads = this.run.of(this.source).received.frame;
    const before = reads.countUpTo(this.run.attempts[attempt]!.started - 1);
    return this.resumedAt[attempt]! + reads.countUpTo(frame) - before;
  }
}
