// A range is one unbroken stretch of each partition, so that late messages stay where they came.
// All stretches cover the same time: a partition cut short would look as if it had stalled.

import TinyQueue from 'tinyqueue';
import { HOUR } from '../../shared/base/duration';
import { list } from '../../shared/base/words';
import type { CaptureRange } from '../../shared/protocol/capture';
import { EARLIEST, LATEST } from './cluster';
import { isRead, type Span, type Topic } from './topic';

/** A timestamp from a clock that runs far ahead says nothing of when its message came. */
export const isAhead = (timestamp: number): boolean => timestamp > Date.now() + HOUR;

/** How many messages before a partition's cut must be known, to tell what time it had reached there. */
const LOOK_BACK = 200;

/** All that each partition holds now. */
async function wholeSpans(topic: Topic, partitions: readonly number[]): Promise<Span[]> {
  const { cluster, name } = topic;
  const starts = await cluster.offsets(name, partitions, EARLIEST);
  const written = await cluster.offsets(name, partitions, LATEST, false);
  const ends = await cluster.offsets(name, partitions, LATEST);
  const held = partitions.filter((partition) => ends.get(partition)!.offset < written.get(partition)!.offset);
  if (held.length > 0)
    topic.notes.add(
      `An open transaction holds back the newest messages of ${partitionsInWords(held)}, as it does for any read_committed consumer.`,
    );
  return partitions.map((partition) => ({
    partition,
    next: starts.get(partition)!.offset,
    end: ends.get(partition)!.offset,
  }));
}

export function partitionsInWords(partitions: readonly number[]): string {
  return `partition${partitions.length > 1 ? 's' : ''} ${list(partitions.map(String), 'and', 8)}`;
}

/** The offset at which each partition first reaches `time`, or else its end. */
async function offsetsAt(topic: Topic, whole: readonly Span[], time: number): Promise<number[]> {
  const partitions = whole.map(({ partition }) => partition);
  // A negative time would ask for an end of the log.
  const found = await topic.cluster.offsets(topic.name, partitions, Math.max(0, time));
  const offsets: number[] = [];
  for (const { partition, end } of whole) {
    const { offset = end, timestamp = time } = found.get(partition) ?? {};
    let reached = isAhead(timestamp) && !isAhead(time) ? undefined : offset;
    // The broker's index stops at a message from the future, so the search goes on here.
    for (const rest = { partition, next: offset, end }; reached === undefined && !isRead(rest);) {
      const messages = (await topic.advance([rest])).get(rest);
      reached = messages?.find((each) => each.timestamp >= time && !isAhead(each.timestamp))?.offset;
    }
    offsets.push(Math.min(reached ?? end, end));
  }
  return offsets;
}

/** The end of a partition, as far back as it has been looked at. */
interface Tail {
  whole: Span;
  from: number;
  offsets: number[];
  timestamps: number[];
}

/** Looks further back: by `step` offsets, or as far again. */
async function extend(topic: Topic, tails: readonly Tail[], step: number): Promise<void> {
  const parts = tails.map((tail) => {
    const next = Math.max(tail.whole.next, tail.from - Math.max(step, tail.whole.end - tail.from));
    const span = { partition: tail.whole.partition, next, end: tail.from };
    return { tail, span, from: next, offsets: [] as number[], timestamps: [] as number[] };
  });
  for (let open = parts; (open = open.filter(({ span }) => !isRead(span))).length > 0;) {
    const read = await topic.advance(open.map(({ span }) => span));
    for (const { span, offsets, timestamps } of open) {
      for (const { offset, timestamp } of read.get(span) ?? []) {
        offsets.push(offset);
        timestamps.push(timestamp);
      }
    }
  }
  for (const { tail, from, offsets, timestamps } of parts)
    Object.assign(tail, {
      from,
      offsets: offsets.concat(tail.offsets),
      timestamps: timestamps.concat(tail.timestamps),
    });
}

/** When each message came, as far as can be told: a late one came no earlier than those before it. */
function timesReached(timestamps: readonly number[]): number[] {
  const isClockAhead = timestamps.filter(isAhead).length > timestamps.length / 2;
  let reached = -Infinity;
  return timestamps.map(
    (time) => (reached = isAhead(time) && !isClockAhead ? reached : Math.max(reached, time)),
  );
}

/** How many of each partition's messages are among the `wanted` newest. Equal times are shared out evenly. */
export function newestShares(timestamps: readonly (readonly number[])[], wanted: number): number[] {
  const tails = timestamps.map((each) => ({ times: timesReached(each), taken: 0 }));
  const newest = ({ times, taken }: (typeof tails)[number]): number => times[times.length - 1 - taken]!;
  const queue = new TinyQueue(
    tails.filter(({ times }) => times.length > 0),
    (a, b) => newest(b) - newest(a) || a.taken - b.taken,
  );
  for (let left = wanted; left > 0 && queue.length > 0; left--) {
    const tail = queue.pop()!;
    if (++tail.taken < tail.times.length) queue.push(tail);
  }
  return tails.map(({ taken }) => taken);
}

/** Offsets cannot be counted, since compaction and transactions leave gaps, so the messages are. */
async function lastSpans(topic: Topic, whole: readonly Span[], wanted: number): Promise<readonly Span[]> {
  if (whole.reduce((sum, { next, end }) => sum + end - next, 0) <= wanted) return whole;
  const tails = whole.map((span): Tail => ({ whole: span, from: span.end, offsets: [], timestamps: [] }));
  const step = Math.ceil(wanted / whole.length) + 2 * LOOK_BACK;
  for (;;) {
    const shares = newestShares(
      tails.map(({ timestamps }) => timestamps),
      wanted,
    );
    const short = tails.filter(
      (tail, i) => tail.from > tail.whole.next && tail.offsets.length - shares[i]! < LOOK_BACK,
    );
    if (short.length === 0)
      return tails.map((tail, i) => ({
        ...tail.whole,
        next: tail.offsets[tail.offsets.length - shares[i]!] ?? tail.whole.end,
      }));
    await extend(topic, short, step);
  }
}

export async function spansOf(
  topic: Topic,
  partitions: readonly number[],
  range: Exclude<CaptureRange, { kind: 'live' }>,
): Promise<readonly Span[]> {
  const whole = await wholeSpans(topic, partitions);
  if (range.kind === 'last') return lastSpans(topic, whole, range.messages);
  const starts = range.from === undefined ? [] : await offsetsAt(topic, whole, range.from);
  const ends = range.to === undefined ? [] : await offsetsAt(topic, whole, range.to);
  return whole.map(({ partition, next, end }, i) => ({
    partition,
    next: starts[i] ?? next,
    end: ends[i] ?? end,
  }));
}
