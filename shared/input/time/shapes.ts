import { asNumber, isRow, type FieldReader, type Row, type Value } from '../../base/values';
import { MAX_INSTANT } from '../../base/zone';
import { TIME_JOINT } from '../../schema/settings';
import type { Table } from '../events';
import { spread } from '../steps';
import { joinedReader } from './joined';

// Times that are not one number or text, made into one.

const padded = (digits: number) => (part: number) => String(part).padStart(digits, '0');

/** As Jackson writes Java's local types: [2026, 3, 14, 12, 59] with or without seconds and their fraction, a date, or a clock. */
function fromList(written: readonly Value[], fractionDigits: number): string | undefined {
  const list = written.map((part) => asNumber(part) ?? NaN);
  if (!list.every((part) => Number.isInteger(part) && part >= 0)) return undefined;
  const dated = list.length >= 3 && list[0]! >= 1000 && list[0]! <= 9999 ? 3 : 0;
  const [hour, minute, second = 0, fraction = 0, ...more] = list.slice(dated);
  const date = list.slice(0, dated).map(padded(2)).join('-');
  if (minute === undefined || more.length > 0) return dated && hour === undefined ? date : undefined;
  const clock = `${[hour!, minute, second].map(padded(2)).join(':')}.${padded(fractionDigits)(fraction)}`;
  return dated ? `${date}T${clock}` : clock;
}

/** Protobuf, Java's Instant, Firestore and Rust each have their names for these. */
const SECONDS = /^_?(?:seconds|secs?|epoch_?seconds?|secs_since_epoch)$/i;
const NANOS = /^_?(?:nanos?|nanoseconds|nsecs?|nano_?of_?second|nanos_since_epoch)$/i;
/** Avro's JSON names the branch of a union, and MongoDB's the type. */
const WRAPPER = /^(?:long|string|\$date|\$numberLong)$/;

function fromObject(object: Row): Value | undefined {
  const names = Object.keys(object);
  if (names.length === 1 && WRAPPER.test(names[0]!)) return plainTime(object[names[0]!]!);
  if (!names.every((name) => SECONDS.test(name) || NANOS.test(name))) return undefined;
  const [seconds, nanos = 0] = [SECONDS, NANOS].map((part) =>
    asNumber(object[names.find((name) => part.test(name))!] ?? null),
  );
  const time = (seconds ?? NaN) * 1000 + Math.floor(nanos / 1e6);
  return Math.abs(time) <= MAX_INSTANT ? new Date(time).toISOString() : undefined;
}

/** A list or an object that is a time, as text; any other value as it is. */
export function plainTime(value: Value, fractionDigits = 9): Value {
  if (typeof value !== 'object' || value === null) return value;
  return (isRow(value) ? fromObject(value) : fromList(value, fractionDigits)) ?? value;
}

/** The object that a field such as `ts.seconds` is a part of. */
export function timeAround(field: string): string | undefined {
  const [, outer, name = ''] = /^(.+?)\.((?:\$date\.)?[^.]+)$/.exec(field) ?? [];
  return SECONDS.test(name) || NANOS.test(name) || name.startsWith('$date') ? outer : undefined;
}

function plainReader(table: Pick<Table, 'length' | 'reader'>, field: string): FieldReader | undefined {
  const read = table.reader(field);
  if (!read) return undefined;
  // Jackson writes nanoseconds unless it is told to write milliseconds.
  const fractions = spread(table.length, 200)
    .map(read)
    .flatMap((value) => (Array.isArray(value) ? (value[value[0] >= 1000 ? 6 : 3] ?? []) : []) as number);
  const digits = fractions.length > 0 && fractions.every((fraction) => fraction < 1000) ? 3 : 9;
  return (row) => plainTime(read(row), digits);
}

/** The fields that a time is read from: its own, or a date and a clock. */
export function fieldsOfTime(table: Pick<Table, 'reader'>, name: string): string[] {
  const parts = name.split(TIME_JOINT);
  return parts.length === 2 && !table.reader(name) ? parts : [name];
}

/** Reads a time in any shape. Undefined if no row has one of its fields. */
export function timeReader(table: Pick<Table, 'length' | 'reader'>, name: string): FieldReader | undefined {
  const readers = fieldsOfTime(table, name).map((field) => plainReader(table, field));
  const [one, other] = readers;
  if (!one || !other) return readers.length === 1 ? one : undefined;
  return joinedReader(one, other, table.length);
}
