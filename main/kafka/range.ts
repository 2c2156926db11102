// A range is one unbroken stretch of each partition, so that late messages stay where they came.
// All stretches cover the same time: a partition cut short would look as if it had stalled.

import TinyQueue from 'tinyqueue';
import { formatIso } from '../../shared/base/time-text';
import { list, quote } from '../../shared/base/words';
import type { CaptureRange } from '../../shared/protocol/capture';
import type { Message } from './batches';
import { EARLIEST, LATEST } from './cluster';
import { FAR, isFuture, leadOf, LEAST_AHEAD, LOOK_AHEAD, timesReached } from './fast-clocks';
import { isRead, type Span, type Topic } from './topic';

type Between = Extract<CaptureRange, { kind: 'between' }>;

export interface Cut {
  spans: readonly Span[];
  /** The time that each had reached before its start, where that is known. */
  reached: readonly (number | undefined)[];
  /** The partitions that may not have been quiet, if their span is empty. */
  unsure: number[];
}

/** How many messages before a partition's cut must be known, to tell what time it had reached there. */
const LOOK_BACK = 200;
/** How much of a partition is read to judge one timestamp, if its messages are large. */
const LOOK_BYTES = 4 * 2 ** 20;

const median = (times: readonly number[]): number | undefined =>
  times.toSorted((a, b) => a - b)[(times.length - 1) >> 1];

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

/** Where a partition first reaches a time, among the timestamps that are believed. */
class Search {
  readonly span: Span;
  offset: number | undefined;
  /** The newest timestamp before `offset` that was believed. */
  reached: number | undefined;
  /** Whether a message that it saw may belong to the range. */
  isUnsure = false;
  readonly #before: number[] = [];
  #waiting: { offset: number; timestamp: number }[] = [];
  #seen = 0;
  #bytes = 0;

  /** `first` is the offset that the broker's index gives, which believes any timestamp. */
  constructor(
    private readonly topic: Topic,
    { partition, next, end }: Span,
    private readonly first: number,
    private readonly time: number,
    private readonly range: Between,
  ) {
    this.span = { partition, next: first < end ? Math.max(next, first - 2 * LEAST_AHEAD) : end, end };
  }

  take(messages: readonly Message[]): void {
    const { from = -Infinity, to = Infinity } = this.range;
    for (const { offset, timestamp, value } of messages) {
      this.isUnsure ||= (timestamp >= from && timestamp < to) || timestamp > Date.now() + FAR;
      this.#seen++;
      this.#bytes += value?.length ?? 0;
      if (offset < this.first) this.#before.push(timestamp);
      else this.#waiting.push({ offset, timestamp });
    }
    const fitting = (LOOK_BYTES * this.#seen) / (this.#bytes + 1);
    const needed = isRead(this.span) ? 0 : Math.min(Math.max(fitting, LEAST_AHEAD), LOOK_AHEAD);
    let i = 0;
    while (this.offset === undefined && this.#waiting.length - i > needed) this.#judge(i++);
    this.#waiting = this.#waiting.slice(i);
  }

  #judge(i: number): void {
    const { offset, timestamp } = this.#waiting[i]!;
    this.reached ??= median(this.#before) ?? -Infinity;
    const lead = leadOf(this.reached, (n) => this.#waiting[i + n]?.timestamp);
    if (lead >= FAR) this.topic.skewed.add(this.span.partition);
    if (lead > 0 || (isFuture(timestamp) && !isFuture(this.time))) return;
    if (timestamp >= this.time) this.offset = offset;
    else this.reached = Math.max(this.reached, timestamp);
  }
}

async function searchFor(
  topic: Topic,
  whole: readonly Span[],
  time: number,
  range: Between,
): Promise<Search[]> {
  const partitions = whole.map(({ partition }) => partition);
  // A negative time would ask for an end of the log.
  const found = await topic.cluster.offsets(topic.name, partitions, Math.max(0, time));
  const searches = whole.map(
    (span) => new Search(topic, span, found.get(span.partition)?.offset ?? span.end, time, range),
  );
  const isOpen = ({ offset, span }: Search): boolean => offset === undefined && !isRead(span);
  for (let open = searches; (open = open.filter(isOpen)).length > 0;) {
    const read = await topic.advance(open.map(({ span }) => span));
    for (const search of open) search.take(read.get(search.span) ?? []);
  }
  return searches;
}

async function cutBetween(topic: Topic, whole: readonly Span[], range: Between): Promise<Cut> {
  const starts = range.from === undefined ? [] : await searchFor(topic, whole, range.from, range);
  const ends = range.to === undefined ? [] : await searchFor(topic, whole, range.to, range);
  return {
    spans: whole.map(({ partition, next, end }, i) => ({
      partition,
      next: starts[i] ? (starts[i].offset ?? end) : next,
      end: ends[i]?.offset ?? end,
    })),
    reached: starts.map(({ reached }) => reached),
    // A long run from a fast clock may hide more of the range in what was not read.
    unsure: [...starts, ...ends]
      .filter(({ isUnsure, span }) => isUnsure || !isRead(span))
      .map(({ span }) => span.partition),
  };
}

/** The end of a partition, as far back as it has been looked at. */
interface Tail {
  whole: Span;
  from: number;
  offsets: number[];
  timestamps: number[];
}

const tailOf = (whole: Span): Tail => ({ whole, from: whole.end, offsets: [], timestamps: [] });
const hasMore = ({ from, whole }: Tail): boolean => from > whole.next;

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

/** How many of each partition's messages are among the `wanted` newest. Equal times are shared out evenly. */
export function newestShares(reached: readonly (readonly number[])[], wanted: number): number[] {
  const tails = reached.map((times) => ({ times, taken: 0 }));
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
async function cutLast(topic: Topic, whole: readonly Span[], wanted: number): Promise<Cut> {
  if (whole.reduce((sum, { next, end }) => sum + end - next, 0) <= wanted)
    return { spans: whole, reached: [], unsure: [] };
  const tails = whole.map(tailOf);
  const step = Math.ceil(wanted / whole.length) + 2 * LOOK_BACK;
  for (;;) {
    const reached = tails.map(({ timestamps }) => timesReached(timestamps));
    const shares = newestShares(reached, wanted);
    // If a tail starts ahead, only what came before can tell a fast clock from a flood of late messages.
    const short = tails.filter(
      (tail, i) =>
        hasMore(tail) && (tail.offsets.length - shares[i]! < LOOK_BACK || reached[i]![0] === -Infinity),
    );
    if (short.length === 0) return cutTails(tails, reached, shares);
    await extend(topic, short, step);
  }
}

function cutTails(tails: readonly Tail[], reached: readonly number[][], shares: readonly number[]): Cut {
  const middle = median(
    tails.flatMap(({ timestamps }, i) => timestamps.slice(timestamps.length - shares[i]!)),
  )!;
  // A partition's last message may have come at any time, if it is late.
  const mayBelong = ({ timestamps }: Tail): boolean =>
    timestamps.some((time) => time > middle || time > timestamps.at(-1)! + FAR || middle > Date.now() + FAR);
  return {
    spans: tails.map(({ whole, offsets }, i) => ({
      ...whole,
      next: offsets[offsets.length - shares[i]!] ?? whole.end,
    })),
    reached: reached.map((times, i) => times.at(-1 - shares[i]!)),
    unsure: tails.filter(mayBelong).map(({ whole }) => whole.partition),
  };
}

export async function cutRange(
  topic: Topic,
  partitions: readonly number[],
  range: Exclude<CaptureRange, { kind: 'live' }>,
): Promise<Cut> {
  const whole = await wholeSpans(topic, partitions);
  return range.kind === 'last' ? cutLast(topic, whole, range.messages) : cutBetween(topic, whole, range);
}

/** For a range with no message: that the topic has none, or which times it covers. */
export async function whyEmpty(topic: Topic, partitions: readonly number[]): Promise<string> {
  const tails = (await wholeSpans(topic, partitions)).map(tailOf);
  const isBare = (tail: Tail): boolean => tail.offsets.length === 0 && hasMore(tail);
  while (tails.some(isBare)) await extend(topic, tails.filter(isBare), LOOK_BACK);
  const name = `The topic ${quote(topic.name)}`;
  if (tails.every(({ offsets }) => offsets.length === 0)) return `${name} is empty.`;
  const firsts = await topic.cluster.offsets(topic.name, partitions, 0);
  const times = tails.flatMap(({ timestamps }) => timesReached(timestamps)).filter((time) => time >= 0);
  if (times.length === 0) return `${name} has no timestamps, so no range of time holds its messages.`;
  const newest = times.reduce((a, b) => Math.max(a, b));
  const oldest = [...times, ...Array.from(firsts.values(), ({ timestamp }) => timestamp)].reduce((a, b) =>
    Math.min(a, b),
  );
  return `There is no message in this range. ${name} runs from ${formatIso(oldest, 'UTC')} to ${formatIso(newest, 'UTC')}.`;
}
