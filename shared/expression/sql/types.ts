import { compareValues, type Row, type Value } from '../../base/values';
import { isTimestamp, type FieldType } from '../../schema/field-type';
import { compareExact } from './decimal';
import { bitsOf } from './numbers';

export type DecimalType = Extract<FieldType, { kind: 'DECIMAL' }>;
type Maybe = FieldType | undefined;

export const BOOLEAN: FieldType = { kind: 'BOOLEAN' };
export const STRING: FieldType = { kind: 'STRING' };
export const INT: FieldType = { kind: 'INT' };
export const BIGINT: FieldType = { kind: 'BIGINT' };
export const DOUBLE: FieldType = { kind: 'DOUBLE' };
export const DATE: FieldType = { kind: 'DATE' };
export const TIME: FieldType = { kind: 'TIME', precision: 0 };
export const TIMESTAMP: FieldType = { kind: 'TIMESTAMP', precision: 3 };
export const INTERVAL: FieldType = { kind: 'INTERVAL' };
export const INTERVAL_MONTHS: FieldType = { kind: 'INTERVAL_MONTHS' };

export const MAX_PRECISION = 38;

export const isInteger = (type: Maybe): boolean => bitsOf(type) !== undefined;
export const isExact = (type: Maybe): boolean => isInteger(type) || type?.kind === 'DECIMAL';
export const isFloating = (type: Maybe): boolean => type?.kind === 'FLOAT' || type?.kind === 'DOUBLE';
export const isNumeric = (type: Maybe): boolean => isExact(type) || isFloating(type);
export const isInterval = (type: Maybe): boolean =>
  type?.kind === 'INTERVAL' || type?.kind === 'INTERVAL_MONTHS';
/** A date, a time of day or a timestamp. */
export const isTemporal = (type: Maybe): boolean =>
  isTimestamp(type) || type?.kind === 'DATE' || type?.kind === 'TIME';
export const isNested = (type: Maybe): boolean =>
  type?.kind === 'ARRAY' || type?.kind === 'MAP' || type?.kind === 'ROW';

/** A list whose elements have no type has none itself. */
export const arrayOf = (element: Maybe): Maybe => element && { kind: 'ARRAY', element };
export const multisetOf = (key: FieldType): FieldType => ({ kind: 'MAP', key, value: INT, multiset: true });
export const mapOf = (key: Maybe, value: Maybe): Maybe => key && value && { kind: 'MAP', key, value };

/** The types directly inside one. */
export function innerTypes(type: FieldType): Maybe[] {
  if (type.kind === 'ARRAY') return [type.element];
  if (type.kind === 'MAP') return [type.key, type.value];
  return type.kind === 'ROW' ? type.fields.map((field) => field.type) : [];
}

/** Whether two types are nested in the same way, and each pair of inner types passes a test. */
export function alike(a: FieldType, b: FieldType, test: (a: Maybe, b: Maybe) => boolean): boolean {
  const [left, right] = [innerTypes(a), innerTypes(b)];
  return a.kind === b.kind && left.length === right.length && left.every((type, at) => test(type, right[at]));
}

/** As Flink writes it. `typeFrom` reads it back. */
export function typeText(type: Maybe): string {
  switch (type?.kind) {
    case undefined:
      return 'ANY';
    case 'STRING':
      return type.length === undefined ? 'STRING' : `${type.fixed ? 'CHAR' : 'VARCHAR'}(${type.length})`;
    case 'DECIMAL':
      return `DECIMAL(${type.precision}, ${type.scale})`;
    case 'TIME':
    case 'TIMESTAMP':
    case 'TIMESTAMP_LTZ':
      return `${type.kind}(${type.precision})`;
    case 'INTERVAL':
      return 'INTERVAL SECOND(3)';
    case 'INTERVAL_MONTHS':
      return 'INTERVAL MONTH';
    case 'ARRAY':
    case 'MAP':
      if ('multiset' in type) return `MULTISET<${typeText(type.key)}>`;
      return `${type.kind}<${innerTypes(type).map(typeText).join(', ')}>`;
    case 'ROW':
      return `ROW<${type.fields.map((field) => `\`${field.name.replaceAll('`', '``')}\` ${typeText(field.type)}`).join(', ')}>`;
    default:
      return type!.kind;
  }
}

export function sameType(a: Maybe, b: Maybe): boolean {
  return a === b || typeText(a) === typeText(b);
}

/** An exact type as the DECIMAL that holds it. */
export function asDecimalType(type: FieldType): DecimalType {
  if (type.kind === 'DECIMAL') return type;
  return { kind: 'DECIMAL', precision: String(2n ** BigInt(bitsOf(type)! - 1)).length, scale: 0 };
}

function commonNumber(a: FieldType, b: FieldType): FieldType {
  // Between FLOAT and DOUBLE, Flink's planner takes whichever comes first.
  if (isFloating(a) || isFloating(b))
    return a.kind === 'DECIMAL' || b.kind === 'DECIMAL' ? DOUBLE : isFloating(a) ? a : b;
  if (isInteger(a) && isInteger(b)) return bitsOf(a)! >= bitsOf(b)! ? a : b;
  const [left, right] = [asDecimalType(a), asDecimalType(b)];
  const whole = Math.max(left.precision - left.scale, right.precision - right.scale);
  const scale = Math.min(Math.max(left.scale, right.scale), MAX_PRECISION - whole);
  return { kind: 'DECIMAL', precision: whole + scale, scale };
}

function commonOfTwo(a: Maybe, b: Maybe): Maybe {
  if (!a || !b) return undefined;
  if (a.kind === 'NULL' || b.kind === 'NULL') return a.kind === 'NULL' ? b : a;
  if (isNumeric(a) && isNumeric(b)) return commonNumber(a, b);
  if ('precision' in a && 'precision' in b && (a.kind === b.kind || (isTimestamp(a) && isTimestamp(b))))
    return { ...a, precision: Math.max(a.precision, b.precision) };
  if (a.kind === 'STRING' && b.kind === 'STRING') {
    if (a.length === undefined || b.length === undefined) return STRING;
    return sameType(a, b) ? a : { kind: 'STRING', length: Math.max(a.length, b.length) };
  }
  const others = innerTypes(b);
  const inner = innerTypes(a).map((type, at) => commonOfTwo(type, others[at]));
  if (a.kind !== b.kind || inner.length !== others.length || inner.includes(undefined)) return undefined;
  if (a.kind === 'ROW') return { ...a, fields: a.fields.map(({ name }, at) => ({ name, type: inner[at] })) };
  return a.kind === 'ARRAY' ? arrayOf(inner[0]) : a.kind === 'MAP' ? mapOf(inner[0], inner[1]) : a;
}

/** The type of a UNION's column or of a CASE. Undefined if there is none, or if one of them has no type. */
export function commonType(types: readonly Maybe[]): Maybe {
  return types.reduce(commonOfTwo, { kind: 'NULL' });
}

/** Whether Flink casts it unasked, as for the column of an INSERT. */
export function isAssignable(from: Maybe, to: Maybe): boolean {
  if (!from || !to || from.kind === 'NULL') return true;
  if (isInteger(to)) return isInteger(from) && bitsOf(from)! <= bitsOf(to)!;
  if (isNumeric(to)) return isNumeric(from) && !(to.kind === 'FLOAT' && from.kind === 'DOUBLE');
  if (to.kind === 'STRING') return from.kind === 'STRING' && (!to.fixed || from.fixed === true);
  if (isTimestamp(to)) return isTimestamp(from);
  return (isTemporal(to) && from.kind === 'TIMESTAMP') || alike(from, to, isAssignable);
}

type Comparator = (a: Value, b: Value) => number;

const natural: Comparator = (a, b) => (a! < b! ? -1 : a === b ? 0 : 1);

/** NaN is the largest, as in Java's sorts. */
const floating: Comparator = (a, b) =>
  a === 'NaN' || b === 'NaN' ? Number(a === 'NaN') - Number(b === 'NaN') : natural(Number(a), Number(b));

function nullsFirst(type: Maybe): Comparator {
  const compare = comparatorOf(type);
  return (a, b) => (a === null || b === null ? Number(b === null) - Number(a === null) : compare(a, b));
}

/** Orders two values of a type, neither of them null. */
export function comparatorOf(type: Maybe): Comparator {
  if (!type || type.kind === 'MAP') return compareValues;
  if (type.kind === 'ARRAY') {
    const compare = nullsFirst(type.element);
    return (a, b) => {
      const [left, right] = [a as Value[], b as Value[]];
      const at = left.findIndex((item, index) => index < right.length && compare(item, right[index]!) !== 0);
      return at < 0 ? left.length - right.length : compare(left[at]!, right[at]!);
    };
  }
  if (type.kind === 'ROW') {
    const fields = type.fields.map((field) => [field.name, nullsFirst(field.type)] as const);
    return (a, b) =>
      fields.reduce(
        (order, [name, compare]) => order || compare((a as Row)[name] ?? null, (b as Row)[name] ?? null),
        0,
      );
  }
  // A year after 9999 has a sign and more digits.
  if (type.kind === 'DATE') return (a, b) => (a as string).length - (b as string).length || natural(a, b);
  return isExact(type) ? compareExact : isFloating(type) ? floating : natural;
}
