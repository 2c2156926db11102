import { formatDuration } from '../base/duration';
import { isRow, type Row, type Value } from '../base/values';
import { isTimestamp, type FieldType } from '../schema/field-type';
import type { Stream } from '../schema/stream';

/** Writes a timestamp: an instant, or else a reading of a wall clock. */
export type TimeWriter = (time: number, isInstant: boolean) => string;

function memberType(type: FieldType | undefined, name: string): FieldType | undefined {
  if (type?.kind === 'MAP') return type.value;
  return type?.kind === 'ROW' ? type.fields.find((field) => field.name === name)?.type : undefined;
}

/** The type of a field, or of a dotted path into one. */
export function typeAt(types: Stream['types'], path: string): FieldType | undefined {
  const dot = path.lastIndexOf('.');
  if (types.has(path) || dot < 0) return types.get(path);
  return memberType(typeAt(types, path.slice(0, dot)), path.slice(dot + 1));
}

const mapFields = (row: Row, change: (value: Value, name: string) => Value): Row =>
  Object.fromEntries(Object.entries(row).map(([name, value]) => [name, change(value, name)]));

/** A value with the times and intervals in it as text, since as numbers they would say nothing. */
export function readable(value: Value, type: FieldType | undefined, write: TimeWriter): Value {
  if (!type || value === null) return value;
  if (typeof value === 'number') {
    if (isTimestamp(type)) return write(value, type.kind === 'TIMESTAMP_LTZ');
    return type.kind === 'INTERVAL' ? formatDuration(value) : value;
  }
  if (isRow(value)) return mapFields(value, (inner, name) => readable(inner, memberType(type, name), write));
  return typeof value === 'object' && type.kind === 'ARRAY'
    ? value.map((item) => readable(item, type.element, write))
    : value;
}

/** The same for a record's fields. The sides of a pair have no type, but their fields have. */
export function readableRow(row: Row, types: Stream['types'], write: TimeWriter, prefix = ''): Row {
  if (types.size === 0) return row;
  return mapFields(row, (value, name) => {
    const type = types.get(prefix + name);
    return !type && isRow(value)
      ? readableRow(value, types, write, `${prefix}${name}.`)
      : readable(value, type, write);
  });
}
