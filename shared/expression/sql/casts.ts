import { SECOND } from '../../base/duration';
import { isRow, type Row, type Value } from '../../base/values';
import { quote } from '../../base/words';
import { Zone } from '../../base/zone';
import { isTimestamp, type FieldType } from '../../schema/field-type';
import { flinkDay, parseDate, parseTime, parseTimestamp, wallReader, wallWriter } from './calendar';
import { characterCount, sliceCharacters } from './characters';
import { decimalOf, fitDecimal, integerValue, parseDecimal, rescale } from './decimal';
import { checkLength, JobFailure } from './failure';
import { entriesOf, mapFrom } from './maps';
import { bitsOf, doubleValue, floatValue, parseDouble, wrapInteger } from './numbers';
import { textWriter } from './to-text';
import {
  alike,
  innerTypes,
  INT,
  isFloating,
  isInteger,
  isNested,
  isNumeric,
  isTemporal,
  sameType,
  STRING,
  typeText,
} from './types';
import { untypedReader } from './untyped';

type Maybe = FieldType | undefined;
type Caster = (value: Value) => Value;
/** Gets no null. Undefined is for a value that cannot be cast. */
type Conversion = (value: Value) => Value | undefined;

const same: Caster = (value) => value;

/** Whether Flink takes such a CAST. */
export function isCastable(from: Maybe, to: Maybe): boolean {
  if (!from || !to || from.kind === 'NULL' || to.kind === 'STRING') return true;
  const counts = (type: FieldType): boolean => isNumeric(type) || type.kind === 'BOOLEAN';
  if (from.kind === 'STRING') return counts(to) || isTemporal(to);
  if (isTemporal(from) && isTemporal(to))
    return from.kind === to.kind || isTimestamp(from) || isTimestamp(to);
  return (counts(from) && counts(to)) || alike(from, to, isCastable);
}

function toText(from: Maybe, { length, fixed }: Extract<FieldType, { kind: 'STRING' }>, zone: Zone): Caster {
  const write = textWriter(from, zone);
  if (length === undefined) return write;
  return (value) => {
    const text = sliceCharacters(write(value), 0, length);
    if (!fixed) return text;
    checkLength(length);
    return text + ' '.repeat(length - characterCount(text));
  };
}

function toNumber(from: FieldType, to: FieldType): Conversion {
  const double = from.kind === 'FLOAT' ? (value: Value): number => Math.fround(Number(value)) : Number;
  if (to.kind === 'DOUBLE') return (value) => doubleValue(double(value));
  if (to.kind === 'FLOAT') return (value) => floatValue(double(value));
  if (to.kind === 'DECIMAL') {
    if (!isFloating(from)) return (value) => fitDecimal(decimalOf(value), to);
    return (value) => (typeof value === 'number' ? fitDecimal(decimalOf(double(value)), to) : undefined);
  }
  const bits = bitsOf(to)!;
  const shift = 32 - bits;
  // Java stops a floating-point number at the ends of an int or a long. From there it drops the high bits.
  const limit = !isFloating(from) ? Infinity : bits === 64 ? 2 ** 63 : 2 ** 31;
  return (value) => {
    if (typeof value === 'string' && limit === Infinity)
      return wrapInteger(rescale(decimalOf(value), 0, 'down').units, bits);
    const whole = Math.max(-limit, Math.trunc(double(value)) || 0);
    if (bits < 64) return (Math.min(whole, limit - 1) << shift) >> shift;
    return Number.isSafeInteger(whole)
      ? whole
      : integerValue(whole >= limit ? 2n ** 63n - 1n : BigInt(whole));
  };
}

/** Flink cuts off a fraction, but takes no exponent and nothing too large. */
function parseInteger(text: string, bits: number): Value | undefined {
  const match = /^([+-]?)(?=.)(\d{0,40})(?:\.\d*)?$/.exec(text.trim());
  if (!match) return undefined;
  const integer = BigInt(`${match[1]}0${match[2]}`);
  return BigInt.asIntN(bits, integer) === integer ? integerValue(integer) : undefined;
}

/** Up to 18 digits, Flink's own reader ignores one stray character at the end. */
function parseFixedPoint(text: string, type: { precision: number; scale: number }): Value | undefined {
  const trimmed = text.trim();
  const forgives = type.precision <= 18 && trimmed !== '';
  const decimal = parseDecimal(trimmed) ?? (forgives ? parseDecimal(trimmed.slice(0, -1) || '0') : undefined);
  return (decimal && fitDecimal(decimal, type)) ?? undefined;
}

function fromText(to: FieldType, zone: Zone): (text: string) => Value | undefined {
  if (to.kind === 'BOOLEAN')
    return (text) =>
      /^(t|true|y|yes|1)$/i.test(text) || (/^(f|false|n|no|0)$/i.test(text) ? false : undefined);
  if (to.kind === 'DECIMAL') return (text) => parseFixedPoint(text, to);
  if (isInteger(to)) return (text) => parseInteger(text, bitsOf(to)!);
  const [parse, write] = isFloating(to)
    ? [parseDouble, to.kind === 'FLOAT' ? floatValue : doubleValue]
    : [
        to.kind === 'DATE' ? parseDate : to.kind === 'TIME' ? parseTime : parseTimestamp,
        timeWriter(to, zone),
      ];
  return (text) => {
    const parsed = parse(text);
    return parsed === undefined ? undefined : write(parsed);
  };
}

/** Cuts a time to its type's precision. */
function cutter(type: FieldType): (time: number) => number {
  const step = 'precision' in type && type.precision < 3 ? SECOND / 10 ** type.precision : 1;
  return (time) => time - (time % step);
}

function timeWriter(to: FieldType, zone: Zone): (wall: number) => Value {
  const [cut, write] = [cutter(to), wallWriter(to, zone)];
  return (wall) => write(cut(wall));
}

function betweenTimes(from: FieldType, to: FieldType, zone: Zone): Caster {
  if (from.kind === to.kind) return isTimestamp(to) ? (cutter(to) as Caster) : same;
  const [read, write] = [wallReader(from, zone), timeWriter(to, zone)];
  if (from.kind === 'TIMESTAMP' && to.kind === 'DATE') return (value) => write(flinkDay(read(value)));
  return (value) => write(read(value));
}

function betweenNested(from: Maybe, to: FieldType, zone: Zone): Conversion {
  const sources = from ? innerTypes(from) : [];
  const inner = innerTypes(to).map((type, at) => casterOf(sources[at], type, zone.name));
  if (to.kind === 'ARRAY') return (value) => (Array.isArray(value) ? value.map(inner[0]!) : undefined);
  if (to.kind === 'ROW') {
    const names = (from?.kind === 'ROW' ? from : to).fields.map(({ name }) => name);
    const field = (row: Row, at: number): Value =>
      Object.hasOwn(row, names[at]!) ? inner[at]!(row[names[at]!]!) : null;
    return (value) =>
      isRow(value)
        ? Object.fromEntries(to.fields.map(({ name }, at) => [name, field(value, at)]))
        : undefined;
  }
  return (value) =>
    isRow(value)
      ? mapFrom(entriesOf(value, sources[0]).map(([key, item]) => [inner[0]!(key), inner[1]!(item)]))
      : undefined;
}

function conversion(from: Maybe, to: FieldType, zone: Zone): Conversion {
  if (to.kind === 'STRING') return toText(from, to, zone);
  if (!from) {
    const { type, read } = untypedReader(to, zone);
    const convert = isNested(to) ? betweenNested(undefined, to, zone) : conversion(type, to, zone);
    const parse = isNested(to) ? undefined : conversion(STRING, to, zone);
    return (value) => {
      const known = read(value);
      return known !== null ? convert(known) : typeof value === 'string' ? parse?.(value) : undefined;
    };
  }
  if (from.kind === 'STRING') return fromText(to, zone) as Conversion;
  if (isNested(to)) return betweenNested(from, to, zone);
  if (isTemporal(to)) return betweenTimes(from, to, zone);
  if (to.kind === 'BOOLEAN') return (value) => Number(value) !== 0;
  if (!isNumeric(to)) return same;
  const convert = toNumber(from.kind === 'BOOLEAN' ? INT : from, to);
  return from.kind === 'BOOLEAN' ? (value) => convert(Number(value)) : convert;
}

/** Whether every value of one type is, as it stands, the same value of the other. */
export function needsNoCast(from: Maybe, to: Maybe): boolean {
  if (!to || from?.kind === 'NULL' || sameType(from, to)) return true;
  if (!from) return false;
  if (from.kind === 'STRING' && to.kind === 'STRING')
    return !to.fixed && (from.length ?? Infinity) <= (to.length ?? Infinity);
  if (isInteger(from)) return bitsOf(from)! <= (to.kind === 'DOUBLE' ? 32 : (bitsOf(to) ?? 0));
  if (from.kind !== to.kind || !('precision' in from && 'precision' in to)) return false;
  if (from.kind !== 'DECIMAL' || to.kind !== 'DECIMAL') return from.precision <= to.precision;
  return from.scale <= to.scale && from.precision - from.scale <= to.precision - to.scale;
}

/** For types that `isCastable` allows. The caster throws `JobFailure` where Flink's CAST fails. */
export function casterOf(from: Maybe, to: Maybe, zone: string): Caster {
  if (needsNoCast(from, to)) return same;
  const convert = conversion(from, to!, Zone.named(zone));
  return (value) => {
    const cast = value === null ? null : convert(value);
    if (cast !== undefined) return cast;
    throw new JobFailure(`${quote(value)} cannot be cast to ${typeText(to)}. TRY_CAST would give NULL.`);
  };
}
