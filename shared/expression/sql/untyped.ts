import { withLongNumbers } from '../../base/long-numbers';
import { asText, isRow, type Value } from '../../base/values';
import { MAX_INSTANT, parseInstant, type Zone } from '../../base/zone';
import { INSTANT, type FieldType } from '../../schema/field-type';
import { decimalValue, parseDecimal } from './decimal';
import { BOOLEAN, DOUBLE, isExact, isFloating, isInterval, isTemporal, MAX_PRECISION, STRING } from './types';

// A field with no declared type may hold any JSON value. These readers take one as what is needed, or give null.

type Reader = (value: Value) => Value;

/** Any exact value, whatever its digits. */
export const EXACT: FieldType = { kind: 'DECIMAL', precision: MAX_PRECISION, scale: 18 };

export function looseNumber(value: Value): Value {
  if (typeof value !== 'string') return typeof value === 'number' ? value : null;
  const decimal = parseDecimal(value.trim());
  return decimal ? decimalValue(decimal) : null;
}

function looseExact(value: Value): Value {
  return looseNumber(
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? String(value) : value,
  );
}

function looseDouble(value: Value): Value {
  const number = looseNumber(value);
  return number !== null && Number.isFinite(Number(number)) ? Number(number) : null;
}

function looseBoolean(value: Value): Value {
  if (typeof value === 'boolean') return value;
  const text = asText(value).toLowerCase();
  return text === 'true' || text === '1' || (text === 'false' || text === '0' ? false : null);
}

const HAS_OFFSET = /[T ]\d\d:[\d:.,]+ ?[Z+-]/i;

/** A number is epoch milliseconds. Text with no offset is in the session's zone. */
function looseInstant(value: Value, zone: Zone): Value {
  const time = parseInstant(value);
  if (time === undefined || Math.abs(time) > MAX_INSTANT) return null;
  return typeof value === 'string' && value.includes('-', 1) && !HAS_OFFSET.test(value)
    ? zone.instantOf(time)
    : time;
}

/** A list or an object, which a CSV file holds as JSON text. */
export function looseNested(value: Value): Value {
  if (typeof value === 'object') return value;
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return null;
  try {
    return withLongNumbers(JSON.parse(value) as Value, value);
  } catch {
    return null;
  }
}

export function looseList(value: Value): Value {
  const nested = looseNested(value);
  return Array.isArray(nested) ? (nested as Value[]) : null;
}

export function looseRow(value: Value): Value {
  const nested = looseNested(value);
  return isRow(nested) ? nested : null;
}

/** How to read a value on its way to a type, and the type that it has once read. */
export function untypedReader(to: FieldType, zone: Zone): { type: FieldType; read: Reader } {
  if (isExact(to) || isInterval(to)) return { type: EXACT, read: looseExact };
  if (isFloating(to)) return { type: DOUBLE, read: looseDouble };
  if (isTemporal(to)) return { type: INSTANT, read: (value) => looseInstant(value, zone) };
  if (to.kind === 'BOOLEAN') return { type: BOOLEAN, read: looseBoolean };
  if (to.kind === 'STRING') return { type: STRING, read: asText };
  return { type: to, read: to.kind === 'ARRAY' ? looseList : looseRow };
}
