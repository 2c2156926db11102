import { DAY, HOUR, MINUTE, SECOND } from '../base/duration';
import { memo } from '../base/memo';
import { Kind, type Events } from './events';
import { firstAtLeast, spread } from './steps';

/** Durations that people choose, each about two to three times the one before. */
export const ROUND_DURATIONS: readonly number[] = [
  0,
  ...[1, 10, 100].flatMap((n) => [n, 2 * n, 5 * n]),
  ...[1, 2, 5, 10, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 30].map((n) => n * MINUTE),
  ...[1, 2, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 7, 30, 90, 365].map((n) => n * DAY),
];

/**
 * How far out of order some rows are. A row's lag is how far it is behind the largest event time
 * that arrived before it; a watermark whose delay is at least that has not passed it.
 */
export interface Disorder {
  rows: number;
  /** Rows with a lag above 0. */
  outOfOrder: number;
  /** How many rows are in each of the profile's bins. */
  histogram: number[];
  /** The smallest delay that covers 99%, 99.9% and all of the rows. */
  delay: { p99: number; p999: number; all: number };
  /** The table row with the largest lag, if any has one. */
  worstRow?: number;
}

export interface DisorderProfile {
  /** The largest lag in each bin. The first is 0, for rows in order; the last holds the worst row. */
  bins: number[];
  /** With partitions mixed, as one watermark for the whole stream sees them. */
  overall: Disorder;
  /** All rows, each measured within its own partition, as per-partition watermarks see them. */
  withinPartitions: Disorder;
  partitions: (Disorder & { name: string })[];
  /** How many of the rows are retractions, if those count by the times of their old rows. */
  retractions?: number;
}

/**
 * A changelog's messages, each as its last record and with its own time. One that has none is NaN, and so in order.
 * The rows past the table's end stand for those that gave no record.
 */
function messagesOf(events: Events): Events {
  const { order, changes, messageOf, eventTimes, ownTimes, partitionOf, log } = events;
  if (!changes) return events;
  const given = new Set<number>();
  const times = new Float64Array(2 * changes.length).fill(NaN);
  times.set(ownTimes!);
  const rows: number[] = [];
  let unlisted = 0;
  for (const [place, row] of order.entries()) {
    if (changes[row] === Kind.Insert || changes[row] === Kind.After) given.add(eventTimes[row]!);
    else if (given.has(times[row]!)) times[row] = NaN;
    unlisted += log!.taken[row]!;
    if (messageOf![row] === messageOf![order[place + 1] ?? -1]) continue;
    for (rows.push(row); --unlisted > 0;) rows.push(row + changes.length);
  }
  return {
    ...events,
    order: Uint32Array.from(rows),
    eventTimes: times,
    partitionOf: Uint16Array.from(times, (_, row) => partitionOf[row % changes.length]!),
  };
}

/**
 * A retraction has the time of the row that it takes back, which says nothing of how late its message is. It counts
 * only `byOldTimes`, for a window that it must reach before the watermark does.
 */
export function profileDisorder(events: Events, byOldTimes = false): DisorderProfile {
  const retractions =
    byOldTimes && events.changes?.filter((kind) => kind === Kind.Before || kind === Kind.Delete).length;
  return retractions ? { ...profileOf(events), retractions } : profileOf(messagesOf(events));
}

/** The delays of `withinPartitions`, without the cost of a whole profile. */
export const coveringDelays = memo((events: Events): Disorder['delay'] => {
  const messages = messagesOf(events);
  const lags = lagsOf(messages, true);
  return summarise(lags, messages.order, binsFor(lags)).delay;
});

/** By place in the order of arrival. */
function lagsOf({ order, eventTimes, partitionOf, partitions }: Events, byPartition: boolean): Float64Array {
  const lags = new Float64Array(order.length);
  const newest = new Float64Array(partitions.length).fill(-Infinity);
  for (let i = 0; i < order.length; i++) {
    const time = eventTimes[order[i]!]!;
    const p = byPartition ? partitionOf[order[i]!]! : 0;
    if (time > newest[p]!) newest[p] = time;
    else lags[i] = newest[p]! - time || 0;
  }
  return lags;
}

function binsFor(lags: Float64Array): number[] {
  let largest = 0;
  for (let i = 0; i < lags.length; i++) if (lags[i]! > largest) largest = lags[i]!;
  return [...ROUND_DURATIONS, largest].slice(0, firstAtLeast(ROUND_DURATIONS, largest) + 1);
}

function profileOf(events: Events): DisorderProfile {
  const { order, partitionOf, partitions } = events;
  const mixed = lagsOf(events, false);
  const bins = binsFor(mixed);
  const overall = summarise(mixed, order, bins);
  if (partitions.length === 1) {
    return { bins, overall, withinPartitions: overall, partitions: [{ name: partitions[0]!, ...overall }] };
  }

  // The same again with the rows laid out partition after partition.
  const starts = new Uint32Array(partitions.length + 1);
  for (let i = 0; i < order.length; i++) starts[partitionOf[order[i]!]! + 1]!++;
  for (let p = 0; p < partitions.length; p++) starts[p + 1]! += starts[p]!;
  const [next, within] = [starts.slice(), lagsOf(events, true)];
  const [lags, rows] = [mixed, new Uint32Array(order.length)];
  for (let i = 0; i < order.length; i++) {
    const place = next[partitionOf[order[i]!]!]!++;
    rows[place] = order[i]!;
    lags[place] = within[i]!;
  }
  return {
    bins,
    overall,
    withinPartitions: summarise(lags, rows, bins),
    partitions: partitions.map((name, p) => ({
      name,
      ...summarise(lags.subarray(starts[p], starts[p + 1]), rows.subarray(starts[p], starts[p + 1]), bins),
    })),
  };
}

function histogramOf(lags: Float64Array, bins: readonly number[]): number[] {
  const [counts, limits] = [new Uint32Array(bins.length), Float64Array.from(bins)];
  // By a lag's length in bits, the first bin that it can be in. A search would take most of a profile's time.
  const firsts = Uint8Array.from({ length: 33 }, (_, bits) => firstAtLeast(bins, (2 ** bits) >>> 1));
  for (let i = 0; i < lags.length; i++) {
    let bin = firsts[32 - Math.clz32(lags[i]!)]!;
    while (limits[bin]! < lags[i]!) bin++;
    counts[bin]!++;
  }
  return [...counts];
}

/** In order, more than a hundredth of the lags, or all above 0. A sample says which need sorting. */
function worstOf(lags: Float64Array): Float64Array {
  const sample = Float64Array.from(spread(lags.length, 1000), (index) => lags[index]!).sort();
  const guessed = above(lags, sample[Math.floor(sample.length * 0.97)] ?? 0);
  return (guessed.length > lags.length / 100 ? guessed : above(lags, 0)).sort();
}

function above(lags: Float64Array, limit: number): Float64Array {
  const found = new Float64Array(lags.length);
  let length = 0;
  for (let i = 0; i < lags.length; i++) if (lags[i]! > limit) found[length++] = lags[i]!;
  return found.subarray(0, length);
}

function summarise(lags: Float64Array, rows: Uint32Array, bins: readonly number[]): Disorder {
  const histogram = histogramOf(lags, bins);

  const worst = worstOf(lags);
  const leavingOut = (count: number): number => worst[worst.length - 1 - Math.floor(count)] ?? 0;
  const all = leavingOut(0);
  return {
    rows: lags.length,
    outOfOrder: lags.length - histogram[0]!,
    histogram,
    delay: { p99: leavingOut(lags.length / 100), p999: leavingOut(lags.length / 1000), all },
    ...(all > 0 && { worstRow: rows[lags.indexOf(all)] }),
  };
}
