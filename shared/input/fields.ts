import { BadInput } from '../base/problem';
import type { Value } from '../base/values';
import { didYouMean, list, quote } from '../base/words';
import type { Table } from './events';
import { fieldsOfTime, timeReader } from './time/shapes';

/** What says when a Kafka message arrived, the surest first. Only a live capture has that one. */
export const KAFKA_ARRIVALS = ['kafka.arrived', 'kafka.timestamp'];

/** A field that one of the source's settings names. */
export interface NamedField {
  setting: string;
  name: string;
  read: (row: number) => Value;
}

/** Whether the field `kafka` of its rows is what Kafka has around a message. */
export function hasEnvelope(table: Table): boolean {
  return table.file
    ? table.file.kafkaClock !== undefined
    : KAFKA_ARRIVALS.some((field) => table.reader(field));
}

export function namedField(table: Table, setting: string, name: string): NamedField {
  // A source that has no rows yet has no fields either, and that is no mistake.
  const read = table.reader(name) ?? (table.fields.length + table.length === 0 ? () => null : undefined);
  if (read) return { setting, name, read };
  const others =
    table.fields.length > 0 ? ` The fields are ${list(table.fields.map(quote), 'and', 12)}.` : '';
  throw new BadInput({
    file: table.file?.name,
    setting: [setting],
    message: `No row has a field ${quote(name)}.${didYouMean(name, table.fields)}${others}`,
  });
}

/** A time, in whatever shape its rows have it. */
export function namedTime(table: Table, setting: string, name: string): NamedField {
  const [first] = fieldsOfTime(table, name).map((field) => namedField(table, setting, field));
  return { setting, name, read: timeReader(table, name) ?? first!.read };
}

export function badRow(table: Table, field: NamedField, row: number, message: string): BadInput {
  return new BadInput({ file: table.file?.name, place: table.place(row), setting: [field.setting], message });
}
