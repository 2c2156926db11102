import { asText, type Row, type Value } from '../../base/values';
import type { FieldType } from '../../schema/field-type';
import { decimalValue, parseDecimal } from './decimal';
import { doubleValue } from './numbers';
import { isExact, isNested } from './types';

// A MAP is an object, whose keys are the texts of the map's keys.

export function mapFrom(entries: readonly (readonly [key: Value, value: Value])[]): Row {
  return Object.fromEntries(entries.map(([key, value]) => [asText(key), value]));
}

export function lookUp(map: Row, key: Value): Value {
  const name = asText(key);
  return Object.hasOwn(map, name) ? map[name]! : null;
}

/** A key as a value of its type again. */
export function keyOf(name: string, type: FieldType | undefined): Value {
  if (!type || type.kind === 'STRING') return name;
  if (name === 'null') return null;
  if (type.kind === 'DATE' || type.kind === 'TIME') return name;
  if (type.kind === 'BOOLEAN') return name === 'true';
  if (isNested(type)) return JSON.parse(name) as Value;
  const exact = isExact(type) && parseDecimal(name);
  return exact ? decimalValue(exact) : doubleValue(Number(name));
}

export function entriesOf(map: Row, keyType: FieldType | undefined): [key: Value, value: Value][] {
  return Object.entries(map).map(([name, value]) => [keyOf(name, keyType), value]);
}
