import { isLong, LONG_DECIMALS } from '../base/long-numbers';
import { asNumber, type Value } from '../base/values';
import {
  addDecimals,
  decimalOf,
  decimalText,
  divideDecimals,
  remainderOfDecimals,
  rescale,
  type Decimal,
} from './sql/decimal';

// Arithmetic with a long number is in decimals, since doubles would round it.

/** Gives undefined where there is no answer. */
export type Exact = (...operands: Decimal[]) => Decimal | undefined;

/** The result is a number again if it is not long, and null if no double is near it. */
export function exactly(compute: Exact, values: readonly Value[]): number | string | null {
  const operands = values.map((value) => (isLong(value) ? value : asNumber(value)));
  if (!operands.every((operand) => typeof operand === 'string' || Number.isFinite(operand))) return null;
  const result = compute(...operands.map((operand) => decimalOf(operand!)));
  if (!result) return null;
  const kept = result.scale > LONG_DECIMALS ? rescale(result, LONG_DECIMALS) : result;
  const digits = kept.scale > 0 ? decimalText(kept).replace(/\.?0+$/, '') : decimalText(kept);
  if (isLong(digits)) return digits;
  const near = Number(decimalText(result));
  return Number.isFinite(near) ? near + 0 : null;
}

/** Enough for a small quotient to fill a double. */
const QUOTIENT_DECIMALS = 60;
/** No double has digits further from the point. */
const FURTHEST_DIGIT = 308;

export const negated: Exact = ({ units, scale }) => ({ units: -units, scale });

export const quotient: Exact = (a, b) =>
  b.units === 0n ? undefined : divideDecimals(a, b, QUOTIENT_DECIMALS);

export const remainder: Exact = (a, b) => (b.units === 0n ? undefined : remainderOfDecimals(a, b));

/** Halves go up. */
export const rounded: Exact = (x, digits = decimalOf(0)) => {
  const scale = Number(decimalText(digits));
  if (!Number.isInteger(scale) || Math.abs(scale) > FURTHEST_DIGIT) return undefined;
  return rescale(addDecimals(x, { units: 5n, scale: scale + 1 }), scale, 'floor');
};
