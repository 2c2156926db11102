import { DAY, MINUTE, SECOND } from '../base/duration';
import { asNumber, asText, type Value } from '../base/values';
import { Zone } from '../base/zone';
import { TIME_JOINT } from '../schema/settings';
import type { Table } from './events';
import { KAFKA_ARRIVALS } from './fields';
import { median, spread } from './steps';
import { datesAndClocks } from './time/date-and-clock';
import { parseDate } from './time/dates';
import { timeAround, timeReader } from './time/shapes';
import { fromNumber, SMALLEST_EPOCH, unitOfMagnitude } from './time/units';

/** The fields that probably play each part. One that nothing fits is absent. */
export interface SourceGuess {
  eventTime?: string;
  arrivalTime?: string;
  partition?: string;
  key?: string;
  /** A number worth aggregating. */
  value?: string;
  /** Every field that could be a time, for offering first when the user corrects a guess. */
  timeFields: string[];
}

/** What a sample of rows shows about one field. */
interface Sample {
  field: string;
  /** The name in lower case with spaces between its words: `data.orderId` is "data order id". */
  words: string;
  values: Value[];
  present: Value[];
  distinct: number;
  numeric: boolean;
  /** Set when the values can be read as times; NaN for a row without one. */
  times?: number[];
}

const anyWord = (words: string): RegExp => new RegExp(`\\b(?:${words.replaceAll(' ', '|')})\\b`);

const TIME = anyWord('ts time timestamp date datetime clock at when epoch ms millis ns nanos');
const HAPPENED = anyWord(
  'event eventtime occurred happened detection detected measured observed created pickup start started',
);
const ARRIVED =
  /^at$|\b(?:arriv|receiv|recv|ingest|proc(?:ess|time|\b)|insert|load|upload|collect|kafka timestamp)/;
const LATER = anyWord('updated modified logged server published sent dropoff end ended finished completed');
const PARTITION = /^(?:p|part)$|\b(?:partition|shard)(?: id)?$/;
const OWNER = anyWord(
  'key k user userid card customer account device sensor client symbol ticker shop store merchant host vehicle player tenant',
);
const LABEL = anyWord('type status state level kind');
const IDENTIFIER = anyWord(
  'id uuid offset seq sequence index lat latitude lon lng longitude zip year version kafka',
);
const MEASURE = anyWord('value price mag magnitude temperature temp reading latency score');
/** Names of numbers that make sense added up. */
export const ADDITIVE = anyWord('amount total fare revenue cost quantity qty bytes count volume');

export function wordsOf(field: string): string {
  return field
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

export function guessSource(table: Pick<Table, 'length' | 'fields' | 'reader'>): SourceGuess {
  const rows = spread(table.length, 600);
  const samples = candidatesIn(table).map((field) => sampleOf(field, rows.map(timeReader(table, field)!)));
  const timed = samples.filter(({ times }) => times);
  const event = best(
    timed.toSorted((a, b) => typical(a.times!) - typical(b.times!)),
    asEventTime,
  );
  const arrival =
    event &&
    best(
      timed.filter((other) => other !== event),
      (other) => asArrivalTime(other, event),
    );
  const rest = samples.filter(
    (sample) =>
      !sample.times || (!isNamedAsTime(sample) && sample !== event && sample !== arrival && isWeak(sample)),
  );
  const partition = best(rest, ({ words, distinct }) =>
    PARTITION.test(words) && distinct <= 256 ? words.length : -Infinity,
  );
  const key = best(
    rest.filter((other) => other !== partition),
    asKey,
  );
  const value = best(
    rest.filter((other) => other !== partition && other !== key),
    asValue,
  );
  // Messages with no time of their own have only the one that Kafka gave them, and still come in the log's order.
  const arrivalTime = arrival?.field ?? (event?.field === 'kafka.timestamp' ? event.field : undefined);
  const parts = {
    eventTime: event?.field,
    arrivalTime,
    partition: partition?.field,
    key: key?.field,
    value: value?.field,
  };
  const found = Object.entries(parts).filter(([, field]) => field !== undefined);
  return { ...Object.fromEntries(found), timeFields: timed.map(({ field }) => field) };
}

/** The fields, with the parts of each time put together. */
function candidatesIn(table: Pick<Table, 'length' | 'fields' | 'reader'>): string[] {
  const pairs = datesAndClocks(table);
  const whole = (field: string): string => {
    const outer = timeAround(field);
    const read = outer === undefined ? undefined : timeReader(table, outer);
    // Protobuf's durations have seconds and nanos too.
    const isInstant = (row: number): boolean => Date.parse(asText(read!(row))) >= SMALLEST_EPOCH * SECOND;
    if (read && spread(table.length, 20).some(isInstant)) return outer!;
    return pairs.find((pair) => pair[1] === field)?.join(TIME_JOINT) ?? field;
  };
  return [...new Set(table.fields.filter((field) => !pairs.some(([date]) => date === field)).map(whole))];
}

/** The first with the highest score. A score of -Infinity rules one out. */
function best(samples: readonly Sample[], score: (sample: Sample) => number): Sample | undefined {
  const scores = samples.map(score);
  const highest = Math.max(...scores);
  return highest === -Infinity ? undefined : samples[scores.indexOf(highest)];
}

function typical(numbers: readonly number[]): number {
  return median(numbers.filter((number) => !Number.isNaN(number))) ?? NaN;
}

function share<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  return items.filter(test).length / (items.length || 1);
}

function sampleOf(field: string, values: Value[]): Sample {
  const present = values.filter((value) => value !== null && value !== '' && typeof value !== 'object');
  const sample: Sample = {
    field,
    words: wordsOf(field),
    values,
    present,
    distinct: new Set(present.map(asText)).size,
    numeric: share(present, (value) => asNumber(value) !== undefined) > 0.9,
  };
  const times = timesOf(sample);
  // A list or an object among times is a broken one, which reading must name. It is no reason to take another field.
  return {
    ...sample,
    times,
    ...(times && { present: values.filter((value) => value !== null && value !== '') }),
  };
}

function isNamedAsTime({ field, words }: Sample): boolean {
  return (
    KAFKA_ARRIVALS.includes(field) ||
    TIME.test(words) ||
    (!IDENTIFIER.test(words) && (ARRIVED.test(words) || /^(?:t|created|updated)$/.test(words)))
  );
}

function timesOf(sample: Sample): number[] | undefined {
  const { values, numeric, words } = sample;
  if (!numeric) {
    const zone = Zone.named('UTC');
    const times = values.map((value) => {
      if (typeof value !== 'string') return NaN;
      const time = parseDate(value, zone, 'month-first');
      return Number.isNaN(time) ? parseDate(value, zone, 'day-first') : time;
    });
    return share(times, (time) => !Number.isNaN(time)) > 0.5 ? times : undefined;
  }
  const numbers = values.map((value) => asNumber(value) ?? NaN);
  const magnitude = Math.abs(typical(numbers));
  const times = numbers.map((number) => fromNumber(number, unitOfMagnitude(magnitude)));
  if (magnitude < SMALLEST_EPOCH)
    return /^(?:event |arrival )?(?:t|ts|time|timestamp|at)(?: ms| s)?$/.test(words) ? times : undefined;
  const recent = typical(times) > Date.UTC(1995, 0) && typical(times) < Date.UTC(2100, 0);
  return isNamedAsTime(sample) || (recent && !IDENTIFIER.test(words)) ? times : undefined;
}

/** Ids of nine or ten digits look just like epoch seconds, and small numbers could be anything. */
function isWeak(sample: Sample): boolean {
  if (!sample.numeric) return false;
  const magnitude = Math.abs(typical(sample.present.map((value) => asNumber(value) ?? NaN)));
  return magnitude < SMALLEST_EPOCH || (magnitude < 1e11 && !isNamedAsTime(sample));
}

function completeness({ present, values }: Sample): number {
  return present.length / values.length;
}

function asEventTime(sample: Sample): number {
  const { words, distinct, present } = sample;
  const name = ARRIVED.test(words) ? -2 : LATER.test(words) ? -1 : HAPPENED.test(words) ? 3 : 0;
  const plain = /(?:^|data |payload )(?:ts|time|timestamp|date ?time)$/.test(words)
    ? 3
    : TIME.test(words)
      ? 1
      : 0;
  // A date of birth, or the day beside a full time, says less about when a row happened.
  const coarse = distinct * 5 < present.length || sample.times!.every((time) => time % DAY === 0);
  return (
    name + plain - 4 * Number(coarse) - 5 * Number(isWeak(sample)) - 6 * Number(completeness(sample) < 0.98)
  );
}

function asArrivalTime(sample: Sample, event: Sample): number {
  const { field, words, times } = sample;
  if (completeness(sample) < completeness(event)) return -Infinity;
  if (KAFKA_ARRIVALS.includes(field)) return 10 - KAFKA_ARRIVALS.indexOf(field);
  const delays = times!.map((time, i) => time - event.times![i]!);
  const delay = typical(delays);
  const sorted = share(times!, (time, i) => !(time < times![i - 1]!)) > 0.98;
  // Clocks disagree, so a field that is named for arrival may run a little behind.
  if (ARRIVED.test(words)) return delay > -10 * MINUTE && delay < 365 * DAY ? 4 + Number(sorted) : -Infinity;
  const follows = share(delays, (each) => each >= 0) > 0.95 && delays.some((each) => each !== delay);
  if (!follows || isWeak(sample) || delay > 7 * DAY) return -Infinity;
  return sorted ? 3 : LATER.test(words) ? 2 : -Infinity;
}

function asKey(sample: Sample): number {
  const { field, words, distinct, present, numeric } = sample;
  const owner = OWNER.test(words.split(' ').slice(-2).join(' ')) && !LABEL.test(words);
  const named = owner || /\bid$/.test(words);
  if (field.startsWith('kafka.') && field !== 'kafka.key') return -Infinity;
  if (completeness(sample) < 0.5 || (distinct < 2 && !owner)) return -Infinity;
  if (
    numeric &&
    (!named || ADDITIVE.test(words) || !present.every((value) => Number.isInteger(asNumber(value))))
  )
    return -Infinity;
  if (distinct === present.length && distinct > 5 && !owner) return -Infinity;
  const readable =
    distinct < 2 ? -4 : distinct === 2 ? 1 : distinct <= 50 ? 2 : distinct * 2 < present.length ? 1 : -1;
  const flag = typeof present[0] === 'boolean' || LABEL.test(words);
  return 4 * Number(owner) + Number(named) + readable - Number(flag) - 2 * Number(completeness(sample) < 0.9);
}

function asValue(sample: Sample): number {
  const { words, numeric, distinct, present } = sample;
  if (!numeric || distinct < 2 || completeness(sample) < 0.5 || IDENTIFIER.test(words)) return -Infinity;
  // Large whole numbers are ids or times under another name.
  const numbers = present.map((value) => asNumber(value) ?? 0);
  if (
    !present.every((value) => asNumber(value) !== undefined) ||
    Math.abs(typical(numbers)) >= SMALLEST_EPOCH
  )
    return -Infinity;
  return (ADDITIVE.test(words) ? 4 : MEASURE.test(words) ? 2 : 0) + Number(!numbers.every(Number.isInteger));
}
