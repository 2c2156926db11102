import { isRow, readField, type Row } from '../../base/values';
import { quote } from '../../base/words';
import type { Table } from '../events';
import type { SourceSettings } from '../source-settings';
import { isKcatMessage, partsAmong } from './kafka/envelopes';
import { parsed } from './kafka/messages';
import type { TableBuilder } from './table-builder';

/** Whether a source asks for the object around the rows, and not for them: by its times, or by a column for their list. */
export function namesOuter(source: SourceSettings, outer: Row): boolean {
  const { eventTime, arrivalTime, partition, columns, changelog } = source;
  if (columns)
    return columns.some(
      ({ name, type }) => /^ARRAY/i.test(type) && name !== 'headers' && Array.isArray(outer[name]),
    );
  const lower = Object.fromEntries(Object.entries(outer).map(([name, value]) => [name.toLowerCase(), value]));
  const has = (name: string): boolean =>
    (readField(outer, name) ?? readField(lower, name.toLowerCase())) !== undefined;
  return (
    eventTime !== undefined &&
    !changelog &&
    [eventTime, arrivalTime, partition].every((name) => name === undefined || has(name))
  );
}

/** False if the file must be read again for this source, though its file settings are the same. */
export function isReadFor({ file }: Table, source: SourceSettings): boolean {
  if (file?.keepsNotFinite === !source.columns) return false;
  return !file?.outer || file.outer.isKept === namesOuter(source, file.outer.record);
}

/** Whether a source gets the envelopes of Kafka messages as its rows, since it names their fields. */
export function keepsEnvelope(record: Row, builder: TableBuilder, source: SourceSettings): boolean {
  if (isKcatMessage(record) || source.rowsIn !== undefined) return false;
  const field = partsAmong(Object.keys(record))!.value!;
  const isKept = namesOuter(source, record);
  builder.facts.outer = { record, field, isKept };
  if (!isKept) return false;
  const inner = parsed(record[field]!);
  const isShadowed = isRow(inner) && readField(inner, source.eventTime ?? '') !== undefined;
  const time = isShadowed ? `, and ${quote(source.eventTime)} is Kafka's time, not the one in the value` : '';
  const message = `These are Kafka messages, but the source names fields of their envelope, so each envelope is read as a row${time}. To read their values, set “Rows field” (rowsIn) to ${quote(field)}.`;
  builder.note('envelopes-as-rows', isShadowed ? 'warning' : 'notice', message);
  return true;
}
