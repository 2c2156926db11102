import { isRow, type Row, type Value } from './values';
import { formatNumber } from './words';

/** A number without the digits that binary arithmetic leaves at its end: 0.1 + 0.2 gives 0.3. */
export function withoutNoise(number: number): number {
  if (Number.isInteger(number)) return number;
  const size = Math.abs(number);
  // What is left when terms cancel has only a few bits, unlike a number that was written so small.
  if (size < 1e-9 && Number.isInteger(number * 2 ** 64)) return 0;
  // A large number may be a time in seconds, whose microseconds are real.
  return Number(size < 1e6 ? number.toPrecision(12) : number.toFixed(size < 4e9 ? 6 : 3));
}

/** To four decimals, or to four digits if it is small. A whole number may be an id or a year, so it has no commas. */
export function briefNumber(number: number): string {
  if (Number.isInteger(number)) return String(number);
  return Math.abs(number) < 1 ? String(Number(withoutNoise(number).toPrecision(4))) : formatNumber(number);
}

/** A value for a reader, not a parser: a record is `(ad A, cost 2)` and a list `(1, 2)`. */
export function valueInWords(
  value: Value,
  numberInWords = (number: number): string => String(withoutNoise(number)),
): string {
  if (typeof value === 'number') return numberInWords(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const parts = isRow(value)
    ? Object.entries(value).map(([name, inner]) => `${name} ${valueInWords(inner, numberInWords)}`)
    : value.map((item) => valueInWords(item, numberInWords));
  return `(${parts.join(', ') || 'empty'})`;
}

/** A record's fields, nested ones under the dotted paths by which settings and expressions name them. */
export function flatFields(row: Row, prefix = ''): [path: string, value: Value][] {
  return Object.entries(row).flatMap(([name, value]) =>
    isRow(value) && Object.keys(value).length > 0
      ? flatFields(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  );
}
