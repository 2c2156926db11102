import type { Value } from '../../base/values';
import type { FieldType } from '../../schema/field-type';
import { integerValue } from './decimal';

// Java's integers and floating-point numbers.

const BITS: Readonly<Partial<Record<FieldType['kind'], number>>> = {
  TINYINT: 8,
  SMALLINT: 16,
  INT: 32,
  BIGINT: 64,
};

/** Undefined unless it is an integer type. */
export function bitsOf(type: FieldType | undefined): number | undefined {
  return type && BITS[type.kind];
}

/** Keeps the low bits, as Java does when an integer overflows. */
export function wrapInteger(integer: bigint, bits: number): number | string {
  return integerValue(BigInt.asIntN(bits, integer));
}

/** JSON has no NaN or infinity, so those are text. `Number` reads them back. */
export function doubleValue(number: number): number | string {
  return Number.isFinite(number) ? number : String(number);
}

/** A FLOAT is kept as it prints, 1.1 and not 1.100000023841858. `Math.fround` gives its bits back. */
export function floatValue(number: number): number | string {
  const float = Math.fround(number);
  if (!Number.isFinite(float)) return String(float);
  if (Number.isInteger(float) && Math.abs(float) < 2 ** 24) return float;
  for (let digits = 6; ; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
}

/** `2.0`, `1.0E10`. */
export function doubleText(value: Value): string {
  const number = Number(value);
  if (!Number.isFinite(number)) return String(number);
  if (number === 0) return Object.is(number, -0) ? '-0.0' : '0.0';
  const plain = Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7;
  const [digits, exponent] = (plain ? String(number) : number.toExponential()).split('e') as [string, string];
  return `${digits}${digits.includes('.') ? '' : '.0'}${plain ? '' : `E${Number(exponent)}`}`;
}

const DOUBLE = /^[+-]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[dDfF]?)$/;

/** Undefined if Java would not read it. */
export function parseDouble(text: string): number | undefined {
  const trimmed = text.trim();
  return DOUBLE.test(trimmed) ? parseFloat(trimmed) : undefined;
}
