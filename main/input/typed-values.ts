import { isUtf8 } from 'node:buffer';
import { DAY, HOUR } from '../../shared/base/duration';
import { asText, setField, type Row, type Value } from '../../shared/base/values';
import { decimalValue, integerValue } from '../../shared/expression/sql/decimal';

// What the typed values of Avro and Parquet become: the same as in a clean JSON Lines file.

export type Whole = number | bigint;

/** How many of each unit of time make a millisecond. */
const PER_MILLI = { MILLIS: 1, MICROS: 1000, NANOS: 1_000_000 } as const;
export type TimeUnit = keyof typeof PER_MILLI;

export const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function fromWhole(whole: Whole): Value {
  return typeof whole === 'number' ? whole : integerValue(whole);
}

/** NaN and the infinities are text, which a DOUBLE or FLOAT column reads back. */
export { doubleValue as fromDouble, floatValue as fromFloat } from '../../shared/expression/sql/numbers';

/** Bytes hold the units in two's complement, highest first. */
export function fromDecimal(units: Whole | Uint8Array, scale: number): Value {
  if (!(Math.abs(scale) <= 1000)) throw new Error(`a decimal has the scale ${scale}`);
  if (typeof units !== 'object') return decimalValue({ units: BigInt(units), scale });
  const unsigned = BigInt(`0x0${asBuffer(units).toString('hex')}`);
  return decimalValue({ units: BigInt.asIntN(units.length * 8, unsigned), scale });
}

/** Their text if they are UTF-8, since many writers keep text as bytes, and else Base64. */
export function fromBytes(bytes: Uint8Array): string {
  return asBuffer(bytes).toString(isUtf8(bytes) ? 'utf8' : 'base64');
}

export function fromUuid(bytes: Uint8Array): string {
  return asBuffer(bytes)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** Epoch milliseconds. */
export function fromInstant(time: Whole, unit: TimeUnit): Value {
  if (typeof time === 'number') return Math.floor(time / PER_MILLI[unit]);
  const per = BigInt(PER_MILLI[unit]);
  return integerValue(time / per - (time % per < 0n ? 1n : 0n));
}

/** `2026-03-14T12:59:19.000`, or null beyond the calendar, where databases keep their "infinity". */
export function fromLocalTimestamp(time: Whole, unit: TimeUnit): string | null {
  const date = new Date(Number(fromInstant(time, unit)));
  return Number.isNaN(date.getTime()) ? null : date.toISOString().slice(0, -1);
}

/** `2026-03-14`. */
export function fromDate(days: Whole): Value {
  return fromLocalTimestamp(Number(days) * DAY, 'MILLIS')?.slice(0, -13) ?? null;
}

/** `12:59:19.000`. Databases also have `24:00:00.000`, and MySQL spans of time such as `-100:00:00.000`. */
export function fromTimeOfDay(time: Whole, unit: TimeUnit): Value {
  const size = time < 0 ? -time : time;
  const clock = fromLocalTimestamp(size, unit);
  if (clock === null) return null;
  const hours = String(Math.floor(Date.parse(`${clock}Z`) / HOUR)).padStart(2, '0');
  return `${time < 0 ? '-' : ''}${hours}${clock.slice(-10)}`;
}

export function rowOf(names: readonly string[], values: readonly Value[]): Row {
  const row = {};
  for (let i = 0; i < names.length; i++) setField(row, names[i]!, values[i]!);
  return row;
}

export function fromMap(entries: readonly (readonly [key: Value, value?: Value])[]): Row {
  return Object.fromEntries(entries.map(([key, value = null]) => [asText(key), value]));
}
