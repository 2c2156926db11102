import { times, type Column, type Columns, type Readable } from './column';
import type { Stretch } from './stretch';

/** In a column of frames: it has not happened by the end of the run. */
export const NEVER = 2 ** 31 - 1;
export const NO_NODE = -1;

/** What a frame is about, with the meaning of its `subject`. */
export const FrameKind = {
  /** Frame 0: nothing has happened yet. */
  Start: 0,
  /** A source read the record `subject`, which went as far as it could at once. */
  Read: 1,
  /** A node got to the record `subject`, which had waited in a queue or taken time. */
  Dequeue: 2,
  /** A node's watermark moved. */
  Watermark: 3,
  /** The partition `subject` of a watermark node went idle or came back; with -1, the whole node or an input did. */
  Idleness: 4,
  /** A node emitted the record `subject` out of its state: a pane, a retraction, or a row that had waited. */
  Result: 5,
  /** The barrier of checkpoint `subject` left the sources, or reached the front of a node's queue. */
  Barrier: 6,
  /** Checkpoint `subject` timed out. */
  Timeout: 7,
  /** A sink ended the commit of transaction `subject`, which had taken time or waited for a restart. */
  Commit: 8,
  /** Attempt `subject` crashed, or went down for a failed checkpoint. */
  Crash: 9,
  /** Attempt `subject` began. */
  Restart: 10,
  Drain: 11,
  /** Batch `subject` began. The rows that it takes are read in the frames that follow. */
  Batch: 12,
  /** Batch `subject` is complete, and no crash will repeat it. */
  BatchEnd: 13,
  /** A timer in processing time removed entries from a node's state. */
  Expiry: 14,
} as const;
export type FrameKind = (typeof FrameKind)[keyof typeof FrameKind];

export type Frames = Readable<FrameLog, 'last' | 'upTo'>;

/** The steps of the replay. Every log is in order of frame, so the run as of any frame is a binary search away. */
export class FrameLog {
  /** Processing time. */
  readonly at = times();
  readonly kind: Column;
  readonly node: Column;
  readonly subject: Column;
  /** The frame being recorded, or the last one once the run is over. */
  last = -1;

  constructor({ codes, ints }: Columns) {
    [this.kind, this.node, this.subject] = [codes(), ints(), ints()];
  }

  begin(at: number, kind: FrameKind, node = NO_NODE, subject = -1): void {
    this.kind.push(kind);
    this.node.push(node);
    this.subject.push(subject);
    this.last = this.at.push(at);
  }

  /** Begins a frame for each row that a source read of a stretch. */
  beginStretch({ records, times: at, from }: Stretch, end: number, node: number): void {
    this.kind.pushSeries(FrameKind.Read, 0, end - from);
    this.node.pushSeries(node, 0, end - from);
    this.subject.pushAll(records, from, end);
    this.at.pushAll(at, from, end);
    this.last += end - from;
  }

  /** The last frame at or before a processing time. */
  upTo(time: number): number {
    return Math.max(0, this.at.countUpTo(time) - 1);
  }
}
