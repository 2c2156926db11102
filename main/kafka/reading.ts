import { PassThrough } from 'node:stream';
import TinyQueue from 'tinyqueue';
import type { Message } from './batches';
import { LATEST } from './cluster';
import { isAhead } from './range';
import { isRead, Topic, type Span } from './topic';

/** A partition with fewer messages in hand is fetched along with one that has none. */
const LOW = 500;
/** Few enough that progress shows between two lots. */
const LOT = 5000;

/** The messages of the spans, merged by time, so that a capture that ends early ends at one time in all. */
export async function* readSpans(topic: Topic, spans: readonly Span[]): AsyncGenerator<Message[]> {
  // Each holds its messages with the next one last.
  const lanes = spans.map((span) => ({ span, held: [] as Message[] }));
  type Lane = (typeof lanes)[number];
  const timeOf = ({ held }: Lane): number => (isAhead(held.at(-1)!.timestamp) ? -1 : held.at(-1)!.timestamp);
  const isStarved = ({ span, held }: Lane): boolean => held.length === 0 && !isRead(span);
  for (;;) {
    while (lanes.some(isStarved)) {
      const low = lanes
        .filter(({ span, held }) => held.length < LOW && !isRead(span))
        .sort((a, b) => a.held.length - b.held.length);
      const read = await topic.advance(low.map(({ span }) => span));
      for (const lane of low) lane.held = (read.get(lane.span) ?? []).reverse().concat(lane.held);
    }
    const queue = new TinyQueue(
      lanes.filter(({ held }) => held.length > 0),
      (a, b) =>
        timeOf(a) - timeOf(b) ||
        a.held.at(-1)!.offset - b.held.at(-1)!.offset ||
        a.span.partition - b.span.partition,
    );
    if (queue.length === 0) return;
    const merged: Message[] = [];
    for (let lane = queue.pop(); lane; lane = queue.pop()) {
      merged.push(lane.held.pop()!);
      if (isStarved(lane) || merged.length >= LOT) break;
      if (lane.held.length > 0) queue.push(lane);
    }
    yield merged;
  }
}

/** Writes what comes to the spans until the time `end`, stamped as it does. */
async function follow(topic: Topic, spans: Span[], end: number, arrivals: PassThrough): Promise<void> {
  let arrived = 0;
  while (Date.now() < end) {
    const messages = [...(await topic.advance(spans)).values()].flat();
    // The system's clock may be set back.
    arrived = Math.max(arrived, Date.now());
    for (const message of messages) message.arrived = arrived;
    if (arrivals.writable) arrivals.write(messages);
    if (topic.cluster.recoveries > 0)
      topic.notes.add(
        'A broker was out of reach for a while, so some messages may have arrived later than usual.',
      );
    // Only the first is sure of its share of an answer.
    spans.push(spans.shift()!);
  }
}

/**
 * Starts to listen at the end of each partition. Each group of them has its own connection, and none
 * waits for its messages to be taken, so that neither a quiet broker nor a slow registry delays a stamp.
 */
export async function listen(
  { cluster, name, notes }: Topic,
  groups: readonly (readonly number[])[],
  duration: number,
): Promise<{ end: number; messages: AsyncIterable<Message[]> }> {
  const starts = await Promise.all(
    groups.map(async (partitions) => {
      const topic = new Topic(cluster.branch(), name, notes);
      const ends = await topic.cluster.offsets(name, partitions, LATEST);
      return {
        topic,
        spans: Array.from(ends, ([partition, { offset }]) => ({ partition, next: offset, end: Infinity })),
      };
    }),
  );
  const end = Date.now() + duration;
  const arrivals = new PassThrough({ objectMode: true });
  const following = Promise.all(starts.map(({ topic, spans }) => follow(topic, spans, end, arrivals)));
  void following.catch(() => {}).then(() => arrivals.end());
  async function* messages(): AsyncGenerator<Message[]> {
    yield* arrivals;
    await following;
  }
  return { end, messages: messages() };
}
