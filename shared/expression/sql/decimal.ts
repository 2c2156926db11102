import type { Value } from '../../base/values';

// Exact numbers. As a value, an integer or a DECIMAL is a number if that is below 2^53 and prints as the same digits.
// Otherwise it is plain decimal text with no spare zeros. So each has one form, and equal values are `===`.

/** `units` × 10^-`scale`. */
export interface Decimal {
  units: bigint;
  scale: number;
}

/** `half-up` takes a half away from zero, and `down` goes towards zero. */
export type Rounding = 'half-up' | 'down' | 'floor' | 'ceiling';

const POWERS: bigint[] = [];
const tenTo = (power: number): bigint => (POWERS[power] ??= 10n ** BigInt(power));
const size = (units: bigint): bigint => (units < 0n ? -units : units);

const WRITTEN = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
/** Far beyond any type, and small enough to compute with. */
const MOST_DIGITS = 1000;

/** Undefined if it is no number. */
export function parseDecimal(text: string): Decimal | undefined {
  const [, sign, whole = '', all = '', exponent = 0] = WRITTEN.exec(text) ?? [];
  if ((whole === '' && all === '') || whole.length > MOST_DIGITS) return undefined;
  const fraction = all.slice(0, MOST_DIGITS);
  const scale = fraction.length - Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, Number(exponent)));
  return { units: BigInt(sign + whole + fraction), scale };
}

/** Of an exact value, or of a finite double as it prints. */
export function decimalOf(value: Value): Decimal {
  if (Number.isSafeInteger(value)) return { units: BigInt(value as number), scale: 0 };
  return parseDecimal(String(value as number | string))!;
}

/** With as many decimals as its scale. */
export function decimalText({ units, scale }: Decimal): string {
  if (scale <= 0) return String(units * tenTo(-scale));
  const digits = String(size(units)).padStart(scale + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function integerValue(integer: bigint): number | string {
  const near = Number(integer);
  return Number.isSafeInteger(near) ? near : String(integer);
}

export function decimalValue(decimal: Decimal): number | string {
  const { units, scale } = decimal;
  if (scale <= 0) return integerValue(units * tenTo(-scale));
  const text = decimalText(decimal);
  const near = Number(text);
  const holds =
    (size(units) < tenTo(15) && scale < 300) ||
    (Math.abs(near) <= Number.MAX_SAFE_INTEGER && compareDecimals(decimalOf(near), decimal) === 0);
  if (holds) return near;
  let end = text.length;
  while (text[end - 1] === '0') end--;
  return text.slice(0, text[end - 1] === '.' ? end - 1 : end);
}

function quotient(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const [whole, rest] = [dividend / divisor, dividend % divisor];
  if (rest === 0n || rounding === 'down') return whole;
  const away = dividend < 0n === divisor < 0n ? 1n : -1n;
  if (rounding === 'half-up') return 2n * size(rest) >= size(divisor) ? whole + away : whole;
  return (rounding === 'ceiling') === away > 0n ? whole + away : whole;
}

export function rescale({ units, scale }: Decimal, to: number, rounding: Rounding = 'half-up'): Decimal {
  const scaled = to >= scale ? units * tenTo(to - scale) : quotient(units, tenTo(scale - to), rounding);
  return { units: scaled, scale: to };
}

/** Rounded to a DECIMAL type. As in Flink, one that is too large for it is null. */
export function fitDecimal(decimal: Decimal, type: { precision: number; scale: number }): Value {
  const rounded = rescale(decimal, type.scale);
  return size(rounded.units) < tenTo(type.precision) ? decimalValue(rounded) : null;
}

function aligned(combine: (a: bigint, b: bigint) => bigint): (a: Decimal, b: Decimal) => Decimal {
  return (a, b) => {
    const scale = Math.max(a.scale, b.scale);
    return { units: combine(rescale(a, scale).units, rescale(b, scale).units), scale };
  };
}

export const addDecimals = aligned((a, b) => a + b);
export const subtractDecimals = aligned((a, b) => a - b);
/** The divisor is not zero. */
export const remainderOfDecimals = aligned((a, b) => a % b);

export function multiplyDecimals(a: Decimal, b: Decimal): Decimal {
  return { units: a.units * b.units, scale: a.scale + b.scale };
}

/** The divisor is not zero. */
export function divideDecimals(a: Decimal, b: Decimal, scale: number): Decimal {
  const shift = scale + b.scale - a.scale;
  const units = quotient(
    a.units * tenTo(Math.max(shift, 0)),
    b.units * tenTo(Math.max(-shift, 0)),
    'half-up',
  );
  return { units, scale };
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  return Math.sign(Number(subtractDecimals(a, b).units));
}

/** Orders two exact values. */
export function compareExact(a: Value, b: Value): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return compareDecimals(decimalOf(a), decimalOf(b));
}
