import { isRow, type Value } from '../../base/values';
import type { FieldType } from '../../schema/field-type';

// Avro's JSON wraps the value of a union in the name of its branch: {"long": 5}, {"shop.Address": {…}}.

const UNNAMED = /^(?:boolean|int|long|float|double|bytes|string|array|map)$/;

/** A value without its wrapper, if it has one. What its column could hold as it is stays. */
export function outOfUnion(value: Value, type?: FieldType): Value {
  const [name, ...others] = isRow(value) ? Object.keys(value) : [];
  if (name === undefined || others.length > 0) return value;
  const inner = (value as Record<string, Value>)[name]!;
  if (type?.kind === 'ROW')
    return isRow(inner) && !type.fields.some((field) => field.name === name) ? inner : value;
  if (type?.kind === 'MAP') return name === 'map' && isRow(inner) ? inner : value;
  // A name of the schema's own is that of a record, an enum or a fixed.
  return UNNAMED.test(name) || (type && (name.includes('.') || /^[A-Z]/.test(name))) ? inner : value;
}
