import { MINUTE, roughDuration } from '../base/duration';
import { BadInput } from '../base/problem';
import type { Value } from '../base/values';
import { list, quote } from '../base/words';
import type { Work } from '../base/work';
import type { Events, InputNote, Table } from './events';
import type { BackfillSettings } from './source-settings';
import { inSteps, sortByTime, spread } from './steps';
import type { TimedRows } from './timed-rows';

/** With no arrival time, rows come in file order, each at the largest event time so far. */
export function estimateArrivals(rows: Uint32Array, eventTimes: Float64Array): Float64Array {
  const arrivals = new Float64Array(eventTimes.length);
  let newest = -Infinity;
  for (let i = 0; i < rows.length; i++) arrivals[rows[i]!] = newest = Math.max(newest, eventTimes[rows[i]!]!);
  return arrivals;
}

/** A Kafka partition is read in order, so a row arrives no earlier than the one before it there. It may give `times` itself. */
export function* keepLogOrder(
  table: Table,
  rows: Uint32Array,
  times: Float64Array,
  partitionOf: Uint16Array,
): Work<Float64Array> {
  let arrivals = times;
  const topicOf = table.reader('kafka.topic');
  const logOf = table.reader('kafka.partition') ?? ((row: number) => partitionOf[row]!);
  const topics = new Map<Value, Map<Value, { newest: number }>>();
  yield* inSteps('Reading partitions', rows.length, (from, to) => {
    let [topic, logs]: [Value?, Map<Value, { newest: number }>?] = [];
    for (let i = from; i < to; i++) {
      const row = rows[i]!;
      const own = topicOf?.(row) ?? null;
      if (own !== topic) logs = topics.get((topic = own)) ?? topics.set(topic, new Map()).get(topic);
      const log = logs!.get(logOf(row));
      if (!log) logs!.set(logOf(row), { newest: times[row]! });
      else if (times[row]! >= log.newest) log.newest = times[row]!;
      else {
        if (arrivals === times) arrivals = times.slice();
        arrivals[row] = log.newest;
      }
    }
  });
  return arrivals;
}

/** Fewer rows than this behind one timestamp are ordinary disorder. */
const HELD_BACK = 10;

/** A producer's timestamp that is far ahead of those around it holds all later rows of its partition back. */
export function fastClockNotes(
  { table, rows, stated }: TimedRows,
  { arrivalTimes, partitionOf, arrivalEstimated }: Events,
): InputNote[] {
  if (!stated || !arrivalEstimated) return [];
  const leaders = new Map<number, { row: number; before: number; held: number }>();
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    const leader = leaders.get(partitionOf[row]!);
    const lead = arrivalTimes[row]! - stated[row]!;
    if (!leader) leaders.set(partitionOf[row]!, { row, before: Infinity, held: 0 });
    else if (lead === 0) {
      leader.before = stated[leader.row]!;
      leader.row = row;
      leader.held = 0;
    }
    // Rows older than the one before the leader are late themselves.
    else if (lead > MINUTE && stated[row]! >= leader.before && ++leader.held === HELD_BACK) {
      const message = `Kafka's timestamp in ${table.place(leader.row)} is ${roughDuration(lead)} ahead of the rows around it. A partition keeps its order, so this run holds the later rows there back until then. If that producer's clock was fast, the stall and the late rows that follow are not real: remove that message, or capture the topic live.`;
      return [{ code: 'fast-clock', severity: 'warning', message }];
    }
  }
  return [];
}

const OVERLAPPING_PARTS: InputNote = {
  code: 'file-order',
  severity: 'warning',
  message:
    'The parts are read one after another, but their rows are not in order of time, as when each writer has a part of its own. With no arrival time that order is taken as arrival order, so many rows seem late; set the arrival time, to the event time if there is no other.',
};

/**
 * Warns when file order, taken as arrival order, cannot be that. It counts the pairs of rows in one
 * partition that stand the wrong way round: none when sorted, half when shuffled, all when reversed.
 */
export function fileOrderNotes({ order, eventTimes, partitionOf, table }: Events): InputNote[] {
  const sample = spread(order.length, 400).map((i) => order[i]!);
  let [pairs, reversed] = [0, 0];
  sample.forEach((later, i) => {
    for (const earlier of sample.slice(0, i)) {
      if (partitionOf[earlier] !== partitionOf[later] || eventTimes[earlier] === eventTimes[later]) continue;
      pairs++;
      if (eventTimes[earlier]! > eventTimes[later]!) reversed++;
    }
  });
  const share = reversed / pairs;
  // A few late rows in a short file are a large share of its pairs.
  const shuffled = pairs >= 60 && share > (pairs < 1000 ? 0.38 : 0.3);
  const newestFirst = pairs >= 3 && share > 0.85;
  if (!newestFirst && share > 0.1 && table.file && table.file.parts > 1) return [OVERLAPPING_PARTS];
  if (!shuffled && !newestFirst) return [];
  const message =
    `${table.file ? 'The file looks' : 'The rows look'} ${newestFirst ? 'sorted newest first' : 'shuffled, or sorted by something other than time'} ` +
    `(${Math.round(share * 100)}% of pairs of rows are the wrong way round), and with no arrival time that order is ` +
    'taken as arrival order, so most rows seem late; set the arrival time, or sort the rows oldest first.';
  return [{ code: 'file-order', severity: 'warning', message }];
}

/** The same rows read as a backlog, from the moment that the last of them came. */
export function* asBackfill(events: Events, { speed, lead, partition }: BackfillSettings): Work<Events> {
  const { order, partitions, partitionOf } = events;
  if (order.length === 0) return events;
  const racer =
    partition === undefined
      ? order.reduce((lowest, row) => Math.min(lowest, partitionOf[row]!), Infinity)
      : partitions.indexOf(partition);
  if (racer < 0) {
    throw new BadInput({
      setting: ['backfill', 'partition'],
      message: `There is no partition ${quote(partition)}. Give ${list(partitions.map(quote), 'or', 8)}.`,
    });
  }
  const first = events.arrivalTimes[order[0]!]!;
  const start = events.arrivalTimes[order.at(-1)!]!;
  const arrivalTimes = new Float64Array(events.arrivalTimes.length);
  yield* inSteps('Planning the backfill', order.length, (from, to) => {
    for (const row of order.subarray(from, to)) {
      const pace = partitionOf[row] === racer ? speed * lead : speed;
      arrivalTimes[row] = start + Math.floor((events.arrivalTimes[row]! - first) / pace);
    }
  });
  return { ...events, arrivalTimes, order: yield* sortByTime(order.slice(), arrivalTimes) };
}
