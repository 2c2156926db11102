import { isRow, type Row, type Value } from './values';

/** A value for a reader, not a parser: a record is `(ad A, cost 2)` and a list `(1, 2)`. */
export function valueInWords(value: Value, numberInWords: (number: number) => string = String): string {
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
