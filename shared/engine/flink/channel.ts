import { emptyList, itemsOf, takeBefore } from '../../base/sorted-list';
import type { WatermarkOutput } from '../../operator/valve';
import type { GraphEdge } from '../../schema/graph';
import type { Recorder } from '../../trace/recorder/recorder';

export const Kind = { Record: 0, Watermark: 1, Idle: 2, Barrier: 3 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** Something that could not be delivered at once. */
export interface Element {
  channel: Channel;
  kind: Kind;
  /** The record, the watermark, whether the sender is idle, or the checkpoint. */
  value: number;
  key: number;
  /** Its place in the order in which all elements were sent. */
  start: number;
}

/** First in, first out. */
export class Queue {
  private readonly list = emptyList<Element>();

  get first(): Element | undefined {
    return this.list.items[this.list.head];
  }

  add(element: Element): void {
    this.list.items.push(element);
  }

  take(): Element {
    return takeBefore(this.list, this.list.head + 1)[0]!;
  }

  all(): Element[] {
    return itemsOf(this.list);
  }
}

export interface Sender {
  /** What it could not send yet. */
  readonly waiting: Queue;
  /** Told when a full channel has room again. */
  wake(): void;
}

export interface Receiver {
  /** Whether an element of this kind would be handled at once, with nothing before it. */
  isFreeFor(kind: Kind): boolean;
  handle(channel: Channel, kind: Kind, value: number, key: number): void;
  /** Told when an element has been queued. */
  notify(): void;
  /** Told when an unaligned barrier has come, ahead of all that is queued. */
  overtake(): void;
}

/** The part of an edge between two subtasks. Only records take room in it. */
export class Channel {
  readonly queue = new Queue();
  /** Its barrier has come, and it waits for the other inputs' barriers. */
  aligning = false;
  private records = 0;

  constructor(
    private readonly recorder: Recorder,
    readonly edge: GraphEdge,
    /** All the channels of that edge, this one included. */
    private readonly siblings: readonly Channel[],
    readonly from: Sender,
    readonly to: Receiver,
    /** Which of the receiver's inputs the edge is. */
    readonly input: number,
    readonly lane: WatermarkOutput,
  ) {}

  get full(): boolean {
    return this.records >= this.recorder.graph.run.buffer;
  }

  put(element: Element): void {
    this.queue.add(element);
    if (element.kind === Kind.Record) this.count(1);
    this.to.notify();
  }

  take(): Element {
    const element = this.queue.take();
    if (element.kind !== Kind.Record) return element;
    if (this.full) this.from.wake();
    this.count(-1);
    return element;
  }

  private count(change: number): void {
    this.records += change;
    const fullest = this.siblings.reduce((most, channel) => Math.max(most, channel.records), 0);
    this.recorder.queue(this.edge.index, fullest);
  }
}
