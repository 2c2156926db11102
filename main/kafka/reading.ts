import TinyQueue from 'tinyqueue';
import type { Message } from './batches';
import { FAR, isLeap, leadOf, LEAST_AHEAD } from './fast-clocks';
import type { Cut } from './range';
import { isRead, type Span, type Topic } from './topic';

/** A partition with fewer messages in hand is fetched along with one that has too few to go on. */
const LOW = 500;
/** Few enough that progress shows between two lots. */
const LOT = 5000;

interface Lane {
  span: Span;
  /** Its messages in hand, with the next one last. */
  held: Message[];
  /** The newest timestamp that was believed. */
  reached: number;
  /** When the next message is due. */
  due: number;
}

/** A leap in time is judged by what follows it. */
function isStarved({ span, held, reached }: Lane): boolean {
  if (isRead(span)) return false;
  return held.length === 0 || (held.length <= LEAST_AHEAD && isLeap(reached, held.at(-1)!.timestamp));
}

/** The messages of the spans, merged by time, so that a capture that ends early ends at one time in all. */
export async function* readSpans(topic: Topic, { spans, reached: before }: Cut): AsyncGenerator<Message[]> {
  const lanes = spans.map((span, i): Lane => ({ span, held: [], reached: before[i] ?? -Infinity, due: 0 }));
  function schedule(lane: Lane): Lane {
    const { span, held, reached } = lane;
    const lead = leadOf(reached, (n) => held.at(-1 - n)?.timestamp);
    if (lead >= FAR) topic.skewed.add(span.partition);
    lane.due = lead > 0 ? reached : held.at(-1)!.timestamp;
    return lane;
  }
  for (;;) {
    while (lanes.some(isStarved)) {
      const low = lanes
        .filter(({ span, held }) => held.length < LOW && !isRead(span))
        .sort((a, b) => a.held.length - b.held.length);
      const read = await topic.advance(low.map(({ span }) => span));
      for (const lane of low) lane.held = (read.get(lane.span) ?? []).reverse().concat(lane.held);
    }
    const queue = new TinyQueue(
      lanes.filter(({ held }) => held.length > 0).map(schedule),
      (a, b) =>
        a.due - b.due || a.held.at(-1)!.offset - b.held.at(-1)!.offset || a.span.partition - b.span.partition,
    );
    if (queue.length === 0) return;
    const merged: Message[] = [];
    for (let lane = queue.pop(); lane; lane = queue.pop()) {
      merged.push(lane.held.pop()!);
      lane.reached = Math.max(lane.reached, lane.due);
      if (isStarved(lane) || merged.length >= LOT) break;
      if (lane.held.length > 0) queue.push(schedule(lane));
    }
    yield merged;
  }
}
