import { DAY, SECOND } from '../../base/duration';
import { isRow, type Value } from '../../base/values';
import { MAX_INSTANT } from '../../base/zone';
import { daysInMonth, dateValue as dateText } from '../../expression/sql/calendar';
import { fitDecimal, integerValue, parseDecimal } from '../../expression/sql/decimal';
import { bitsOf, doubleValue, floatValue, parseDouble } from '../../expression/sql/numbers';
import type { FieldType } from '../../schema/field-type';
import type { BytesParser } from '../events';
import type { SourceSettings } from '../source-settings';
import { clockValue, dateValue, fractionValue } from '../time/calendar';
import { IsoReader, LETTER_Z } from '../time/iso';
import { plainTime } from '../time/shapes';
import { isFromAvro, isStandIn } from './settings';
import { outOfUnion } from './unions';

/** Gives a value that is not null as its column has it, or undefined if Flink's JSON format cannot read it. */
export type Decoder = (value: Value) => Value | undefined;

export type Decoding = Pick<SourceSettings, 'timestamps' | 'ignoreParseErrors'> & { scriptFormat?: string };

/** Only INT and BIGINT take a number with a fraction, and cut that off. */
function whole(bits: number): Decoder {
  const limit = 2 ** (bits - 1);
  return (value) => {
    if (typeof value === 'number') {
      const number = bits < 32 ? value : Math.trunc(value) + 0;
      if (!Number.isInteger(number) || number < -limit || number >= limit) return undefined;
      return Number.isSafeInteger(number) ? number : String(BigInt(number));
    }
    if (typeof value !== 'string' || !/^\s*[+-]?\d+\s*$/.test(value)) return undefined;
    const exact = BigInt(value.trim());
    if (BigInt.asIntN(bits, exact) !== exact) return undefined;
    return integerValue(exact);
  };
}

/** A DECIMAL that is too large for its type is null. */
function fractional(type: FieldType): Decoder {
  return (value) => {
    if (typeof value === 'number' && type.kind === 'DOUBLE') return value;
    const text = typeof value === 'number' || typeof value === 'string' ? String(value).trim() : '';
    if (type.kind === 'DECIMAL') {
      const decimal = parseDecimal(text);
      return decimal && fitDecimal(decimal, type);
    }
    const number = parseDouble(text);
    return number === undefined ? undefined : (type.kind === 'FLOAT' ? floatValue : doubleValue)(number);
  };
}

const TIMESTAMP = /^(\d{4})-(\d\d)-(\d\d)([ T])(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{0,9}))?)?(Z?)$/i;
const LONGEST_WALL = '2026-03-14 12:00:00.123456789'.length;

function isStandard(
  standard: Decoding['timestamps'],
  hasSpace: boolean,
  hasSeconds: boolean,
  fitsZone: boolean,
): boolean {
  return standard === 'any' || (fitsZone && (standard === 'SQL' ? hasSpace && hasSeconds : !hasSpace));
}

/** Only a TIMESTAMP_LTZ has a zone, and only Z. As in Java, a day past the end of its month is its last. */
function timestamp(isLtz: boolean, standard: Decoding['timestamps']): Decoder {
  return (written) => {
    const value = standard === 'any' ? plainTime(written) : written;
    if (typeof value === 'number')
      return standard === 'any' && Math.abs(value) <= MAX_INSTANT ? Math.floor(value) : undefined;
    const match = typeof value === 'string' ? TIMESTAMP.exec(value) : null;
    if (!match) return undefined;
    const [, year, month, day, between, hour, minute, second, fraction, zone] = match;
    const fits = isStandard(standard, between === ' ', second !== undefined, isLtz === (zone !== ''));
    if (!fits || Number(day) > 31 || Number(second) > 59) return undefined;
    const last = daysInMonth(Number(year), Number(month));
    const date = dateValue(Number(year), Number(month), Math.min(Number(day), last));
    const time =
      date + clockValue(Number(hour), Number(minute), Number(second ?? 0)) + fractionValue(fraction);
    return Number.isNaN(time) ? undefined : time;
  };
}

/** What the decoder of a TIMESTAMP gives for its usual spelling. NaN says nothing about any other. */
export function timestampParser({ kind }: FieldType, { timestamps }: Decoding): BytesParser {
  const [iso, isLtz] = [new IsoReader(), kind === 'TIMESTAMP_LTZ'];
  return (bytes, start, end) => {
    const wall = iso.wall(bytes, start, end);
    const hasZone = iso.zoneAt === end - 1 && bytes[end - 1] === LETTER_Z;
    const isUsual = (hasZone || iso.zoneAt === end) && iso.zoneAt - start <= LONGEST_WALL && iso.second < 60;
    return isUsual && isStandard(timestamps, iso.hasSpace, true, isLtz === hasZone) ? wall : NaN;
  };
}

const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;

function date(standard: Decoding['timestamps']): Decoder {
  return (value) => {
    if (typeof value === 'number' && standard === 'any' && Math.abs(value) < 700_000)
      return dateText(value * DAY);
    const [, year, month, day] = (typeof value === 'string' && DATE.exec(value)) || [];
    return Number.isNaN(dateValue(Number(year), Number(month), Number(day))) ? undefined : value;
  };
}

/** Flink's JSON format drops the fraction of a TIME. Avro counts its milliseconds. */
function time(standard: Decoding['timestamps']): Decoder {
  return (value) => {
    if (typeof value === 'number' && standard === 'any' && value >= 0 && value < DAY)
      return new Date(value).toISOString().slice(11, 19);
    return typeof value === 'string'
      ? /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?=(?:\.\d{0,9})?$)/.exec(value)?.[0]
      : undefined;
  };
}

/** To Flink, Protobuf's wrappers, Date, Timestamp and Duration are rows, and a capture has each as a plain value. */
function asMessage(value: Value, names: readonly string[], { scriptFormat }: Decoding): Value {
  const areAmong = (...fields: string[]): boolean => names.every((name) => fields.includes(name));
  if (scriptFormat?.includes('protobuf') && !isRow(value)) {
    if (areAmong('value')) return { value };
    const [, year, month, day] = (typeof value === 'string' && DATE.exec(value)) || [];
    if (year && areAmong('year', 'month', 'day')) return { year, month: month!, day: day! };
  }
  const millis = typeof value === 'string' ? Date.parse(value) : value;
  if (!areAmong('seconds', 'nanos') || typeof millis !== 'number' || Number.isNaN(millis)) return value;
  // Below zero, a Timestamp and a Duration split their fractions differently, and nothing says which this was.
  if (millis % SECOND < 0) return value;
  const seconds = Math.floor(millis / SECOND);
  return { seconds, nanos: (millis - seconds * SECOND) * 1e6 };
}

/** Undefined if any of the parts is. */
function allOf<Whole extends Value>(
  parts: (Value | undefined)[],
  make: (parts: Value[]) => Whole,
): Whole | undefined {
  return parts.includes(undefined) ? undefined : make(parts as Value[]);
}

function objectOf(names: readonly string[], parts: (Value | undefined)[]): Value | undefined {
  return allOf(parts, (values) => Object.fromEntries(names.map((name, index) => [name, values[index]!])));
}

function decoderOfValues(type: FieldType, decoding: Decoding): Decoder {
  switch (type.kind) {
    case 'STRING':
      return (value) => (typeof value === 'string' ? value : JSON.stringify(value));
    case 'BOOLEAN':
      return (value) =>
        value === true || (typeof value === 'string' && value.trim().toLowerCase() === 'true');
    case 'TIMESTAMP':
    case 'TIMESTAMP_LTZ':
      return timestamp(type.kind === 'TIMESTAMP_LTZ', decoding.timestamps);
    case 'DATE':
      return date(decoding.timestamps);
    case 'TIME':
      return time(decoding.timestamps);
    case 'ARRAY': {
      const element = decoderOf(type.element, decoding);
      return (value) =>
        Array.isArray(value) ? allOf((value as Value[]).map(element), (items) => items) : undefined;
    }
    case 'MAP': {
      const item = decoderOf(type.value, decoding);
      return (value) =>
        isRow(value) ? objectOf(Object.keys(value), Object.values(value).map(item)) : undefined;
    }
    case 'ROW': {
      const names = type.fields.map(({ name }) => name);
      const fields = type.fields.map((field) => decoderOf(field.type!, decoding));
      return (written) => {
        const value = isStandIn(decoding) ? asMessage(written, names, decoding) : written;
        return isRow(value)
          ? objectOf(
              names,
              names.map((name, index) => fields[index]!(Object.hasOwn(value, name) ? value[name]! : null)),
            )
          : undefined;
      };
    }
    default:
      return bitsOf(type) ? whole(bitsOf(type)!) : fractional(type);
  }
}

/** This one takes null too. Where parse errors are ignored, the innermost value that is at fault is null. */
export function decoderOf(type: FieldType, decoding: Decoding): Decoder {
  const plain = decoderOfValues(type, decoding);
  const decode: Decoder = isFromAvro(decoding) ? (value) => plain(outOfUnion(value, type)) : plain;
  return decoding.ignoreParseErrors
    ? (value) => (value === null ? null : (decode(value) ?? null))
    : (value) => (value === null ? null : decode(value));
}
