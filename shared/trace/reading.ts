import { firstIndex } from '../base/search';
import type { GraphNode } from '../model/graph';
import { NO_CHECKPOINT, type Run } from './run';

/** How far a source has read, across crashes. It is cheap to make. */
export class Reading {
  /** For each attempt, how many rows it took as read when it began. */
  readonly resumedAt: number[] = [];

  constructor(
    private readonly run: Run,
    private readonly source: GraphNode,
  ) {
    for (const [index, { started, restored }] of run.attempts.entries()) {
      if (index > 0 && !this.rewinds) this.resumedAt.push(this.arrivedBefore(run.frames.at.at(started)));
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

  /** For each partition, how many of its rows a checkpoint took as read. */
  offsetsIn(checkpoint: number): number[] {
    const { run } = this;
    const { first, events } = run.records.sources.find(({ node }) => node === this.source.index)!;
    const { frame, record } = run.logs[this.source.index]!.taken;
    const offsets = events.partitions.map(() => 0);
    for (let saved = checkpoint; saved !== NO_CHECKPOINT;) {
      const barrier = run.checkpoints[saved]!.started;
      const attempt = this.attemptAt(barrier);
      const { started, restored } = run.attempts[attempt]!;
      for (let read = frame.countUpTo(started - 1), end = frame.countUpTo(barrier); read < end; read++)
        offsets[events.partitionOf[record.at(read) - first]!]!++;
      saved = this.rewinds ? restored : NO_CHECKPOINT;
      if (this.rewinds) continue;
      for (const row of events.order.subarray(0, this.resumedAt[attempt]))
        offsets[events.partitionOf[row]!]!++;
    }
    return offsets;
  }

  private attemptAt(frame: number): number {
    return this.run.attempts.findLastIndex((attempt) => attempt.started <= frame);
  }

  private reachedBy(frame: number): number {
    const attempt = this.attemptAt(frame);
    const reads = this.run.logs[this.source.index]!.taken.frame;
    const before = reads.countUpTo(this.run.attempts[attempt]!.started - 1);
    return this.resumedAt[attempt]! + reads.countUpTo(frame) - before;
  }
}
