import { firstIndex } from './search';
import { identity, isRow, type Row, type Value } from './values';

// Sums differ in their last digits when rows are added in another order.

/** Whole numbers add up exactly, and may be times or ids. A sum whose terms cancel is off by more than its size suggests. */
export function isSameNumber(a: number, b: number): boolean {
  if (a === b || (Number.isSafeInteger(a) && Number.isSafeInteger(b))) return a === b;
  return Math.abs(a - b) <= 1e-9 + 1e-11 * Math.min(Math.abs(a), Math.abs(b));
}

export function mapNumbers(value: Value, change: (number: number) => number): Value {
  if (typeof value === 'number') return change(value);
  if (typeof value !== 'object' || value === null) return value;
  if (!isRow(value)) return value.map((item) => mapNumbers(item, change));
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapNumbers(inner, change)]));
}

function someNumber(value: Value, test: (number: number) => boolean): boolean {
  if (typeof value === 'number') return test(value);
  if (typeof value !== 'object' || value === null) return false;
  return Object.values(value).some((inner) => someNumber(inner, test));
}

/**
 * Like `identity`, but a value has the text of the `known` one that it differs from only in those digits.
 * Rounding would not do: two such numbers can round apart.
 */
export function identityAmong(known: readonly Value[]): (value: Value) => string {
  const found = new Set<number>();
  someNumber(known, (number) => !found.add(number));
  const numbers = Float64Array.from(found).sort();
  const areWhole = numbers.every(Number.isSafeInteger);
  const standIn = (number: number): number => {
    if (areWhole && Number.isSafeInteger(number)) return number;
    const reaches = (index: number): boolean =>
      numbers[index]! > number || isSameNumber(numbers[index]!, number);
    const lowest = numbers[firstIndex(0, numbers.length, reaches)];
    return lowest !== undefined && isSameNumber(lowest, number) ? lowest : number;
  };
  const moves = (number: number): boolean => standIn(number) !== number;
  return (value) => identity(someNumber(value, moves) ? mapNumbers(value, standIn) : value);
}

/** Whether two values are equal to the last digit. Far quicker than to compare their `identity`. */
export function isIdentical(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || isRow(a) !== isRow(b)) return false;
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => Object.hasOwn(b, name) && isIdentical((a as Row)[name], (b as Row)[name]))
  );
}

/** Whether two values are equal but for those digits, in nested fields too. */
export function isSameValue(a: Value, b: Value): boolean {
  if (isIdentical(a, b)) return true;
  if (Number.isFinite(a) && Number.isFinite(b)) return isSameNumber(a as number, b as number);
  const textOf = identityAmong([a]);
  return textOf(a) === textOf(b);
}
