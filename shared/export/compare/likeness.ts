// When two values count as the same, and where they do not.

import { identity, isRow, type Row, type Value } from '../../base/values';
import type { FieldType } from '../../schema/field-type';
import type { Stream } from '../../schema/stream';

/** The way into a row: names of fields, keys of maps, and places in arrays. */
export type Path = readonly (string | number)[];

/** Whether the number there counts to its last digit. */
export type IsExact = (path: Path) => boolean;

function partOf(type: FieldType | undefined, step: Path[number]): FieldType | undefined {
  if (type?.kind === 'ROW') return type.fields.find(({ name }) => name === step)?.type;
  return type?.kind === 'ARRAY' ? type.element : type?.kind === 'MAP' ? type.value : undefined;
}

/** A stream may know a nested field by its dotted name, or within the type of its column. */
export function isDecimalAt({ types }: Stream, path: Path): boolean {
  return path.some((_, last) => {
    const column = types.get(path.slice(0, last + 1).join('.'));
    return path.slice(last + 1).reduce(partOf, column)?.kind === 'DECIMAL';
  });
}

/** A missing field is null, and inexact fractions count to twelve digits, since their sums depend on their order. */
function settled(value: Value, isExact: IsExact | undefined, path: Path): Value {
  if (typeof value === 'number') {
    const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(12));
    return rounded !== value && isExact?.(path) ? value : rounded;
  }
  if (typeof value !== 'object' || value === null) return value;
  const part = (own: Value, step: Path[number]): Value => settled(own, isExact, [...path, step]);
  if (!isRow(value)) return value.map(part);
  return Object.fromEntries(
    Object.entries(value).flatMap(([field, own]) => (own === null ? [] : [[field, part(own, field)]])),
  );
}

/** Text that is equal for values that count as the same. `path` is where in its row the value is. */
export const likeness = (value: Value, isExact?: IsExact, path: Path = []): string =>
  identity(settled(value, isExact, path));

export const differingFields = (one: Row, other: Row, isExact?: IsExact): string[] =>
  Object.keys({ ...one, ...other }).filter(
    (field) =>
      likeness(one[field] ?? null, isExact, [field]) !== likeness(other[field] ?? null, isExact, [field]),
  );

export interface Mismatch {
  path: Path;
  values: [Value, Value];
}

/** The innermost parts in which two values differ. */
export function mismatchesOf(one: Value, other: Value, isExact?: IsExact, path: Path = []): Mismatch[] {
  if (likeness(one, isExact, path) === likeness(other, isExact, path)) return [];
  const within = (step: Path[number], a: Value = null, b: Value = null): Mismatch[] =>
    mismatchesOf(a, b, isExact, [...path, step]);
  if (isRow(one) && isRow(other))
    return Object.keys({ ...one, ...other }).flatMap((field) => within(field, one[field], other[field]));
  if (Array.isArray(one) && Array.isArray(other) && one.length === other.length)
    return one.flatMap((item: Value, place) => within(place, item, other[place] as Value));
  return [{ path, values: [one, other] }];
}
