import { messagesOf, type Message } from './batches';
import { EARLIEST, type Cluster } from './cluster';
import { Failure } from './failures';

/** What is left to read of a partition: from the offset `next` up to, but not with, `end`. */
export interface Span {
  readonly partition: number;
  next: number;
  readonly end: number;
}

export const isRead = ({ next, end }: Span): boolean => next >= end;

/** Short, so that a quiet broker does not hold back a busy one that is asked with it. */
const WAIT = 100;
/** Fetches in a row that may bring nothing where there should be something. A quota causes a few. */
const MOST_EMPTY = 100;

export class Topic {
  /** How many messages have been fetched. */
  seen = 0;
  /** The partitions where a timestamp was met that is far ahead of those that follow it. */
  readonly skewed = new Set<number>();
  #empty = 0;

  constructor(
    readonly cluster: Cluster,
    readonly name: string,
    readonly notes: Set<string>,
  ) {}

  /** One fetch. Moves the spans on, and gives the messages of each. */
  async advance(spans: readonly Span[]): Promise<Map<Span, Message[]>> {
    const byPartition = new Map(spans.map((span) => [span.partition, span]));
    const offsets = new Map(spans.map(({ partition, next }) => [partition, next]));
    const read = new Map<Span, Message[]>();
    for (const fetched of await this.cluster.fetch(this.name, offsets, WAIT)) {
      const span = byPartition.get(fetched.partitionIndex)!;
      if (fetched.errorCode !== 0) {
        await this.#skipDeleted(span);
        continue;
      }
      const { messages, next } = messagesOf(fetched, span.next);
      span.next = Math.min(next, span.end);
      read.set(
        span,
        messages.filter(({ offset }) => offset < span.end),
      );
      this.seen += read.get(span)!.length;
    }
    const isStuck = spans.every(
      ({ partition, next, end }) => end < Infinity && next === offsets.get(partition),
    );
    this.#empty = isStuck ? this.#empty + 1 : 0;
    if (this.#empty > MOST_EMPTY)
      throw new Failure(
        `Partition ${spans[0]!.partition} gives nothing from offset ${spans[0]!.next}, though it should.`,
      );
    return read;
  }

  async #skipDeleted(span: Span): Promise<void> {
    const { partition } = span;
    const { offset } = (await this.cluster.offsets(this.name, [partition], EARLIEST)).get(partition)!;
    if (offset <= span.next)
      throw new Failure(
        `Partition ${partition} no longer reaches offset ${span.next}: its log was cut back.`,
      );
    span.next = Math.min(offset, span.end);
    this.notes.add(`Some messages of partition ${partition} were deleted before they could be read.`);
  }
}
