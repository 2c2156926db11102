import { compareNeighbours } from './long-numbers';

export type Value = null | boolean | number | string | readonly Value[] | Row;

export interface Row {
  readonly [field: string]: Value;
}

export function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A flat field of exactly that name, else a dotted path into nested objects; undefined if there is neither. */
export function readField(row: Row, field: string): Value | undefined {
  if (Object.hasOwn(row, field)) return row[field];
  for (let dot = field.indexOf('.'); dot >= 0; dot = field.indexOf('.', dot + 1)) {
    const head = field.slice(0, dot);
    const inner = Object.hasOwn(row, head) ? row[head] : undefined;
    const value = isRow(inner) ? readField(inner, field.slice(dot + 1)) : undefined;
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Assigning the name `__proto__` would replace the object's prototype. */
export function setField(row: Record<string, Value>, name: string, value: Value): void {
  if (name !== '__proto__') row[name] = value;
  else Object.defineProperty(row, name, { value, enumerable: true, configurable: true });
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Many feeds quote their numbers (`"61837.63"`), so such text counts as a number wherever one is needed. This rounds a long one. */
export function asNumber(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : undefined;
}

export function asText(value: Value): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Text that is equal exactly when the values are, whatever the order of an object's fields. */
export function identity(value: Value): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (!isRow(value)) return `[${value.map(identity).join()}]`;
  const fields = Object.keys(value).toSorted();
  return `{${fields.map((field) => `${JSON.stringify(field)}:${identity(value[field]!)}`).join()}}`;
}

/** A total order: numbers by size, to their last digit, then everything else by its text. */
export function compareValues(a: Value, b: Value): number {
  const x = asNumber(a);
  const y = asNumber(b);
  if (x !== undefined && y !== undefined) return x === y ? compareNeighbours(a, b, x) : x - y;
  if (x !== undefined || y !== undefined) return x === undefined ? 1 : -1;
  const [left, right] = [asText(a), asText(b)];
  return left < right ? -1 : Number(left > right);
}

/** Gives one field of a record, by the record's number. */
export type FieldReader = (record: number) => Value;
