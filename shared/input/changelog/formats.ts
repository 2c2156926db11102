import { asText, isRow, type FieldReader, type Row, type Value } from '../../base/values';
import { list, quote } from '../../base/words';
import { isFromAvro } from '../declared/settings';
import { Kind } from '../events';
import { parseJson } from '../formats/json-text';
import type { SourceSettings } from '../source-settings';
import type { Messages } from './messages';
import type { Changelog } from './settings';

/** A row that a message holds: the prefix of its fields there, or the row itself where it had to be put together. */
export type Image = readonly [kind: Kind, row: string | Row];

/** Gives a message's rows, or why it cannot be read. */
export type Unpacker = (message: number) => readonly Image[] | string;

const nothing: FieldReader = () => null;

function unknownKind(field: string, value: Value, known: readonly string[]): string {
  if (/^(?:t|truncate)$/i.test(asText(value)))
    return `Its ${quote(field)} is ${quote(value)}, a TRUNCATE, which names no rows to take back. Without it, the rows that it removed stay in the table.`;
  return value === null
    ? `It has no ${quote(field)} to say what kind of change it is.`
    : `Its ${quote(field)} is ${quote(value)}, and not ${list(known.map(quote), 'or')}.`;
}

/** Debezium and GoldenGate give the row as it was and as it is. */
function beforeAndAfter(
  messages: Messages,
  source: SourceSettings,
  prefix: string,
  field: string,
  [update, remove, ...inserts]: readonly string[],
  cure: string,
): Unpacker {
  const [kindOf, beforeOf, afterOf] = [field, 'before', 'after'].map(
    (name) => messages.reader(prefix + name) ?? nothing,
  ) as [FieldReader, FieldReader, FieldReader];
  const { columns, normalize } = source;
  const isAvro = isFromAvro(source);
  // In Avro's JSON, a row lies under the name of its record.
  const within = (name: string, row: Row): string => {
    const [only = '', ...others] = isAvro ? Object.keys(row) : [];
    const isWrapped = others.length === 0 && isRow(row[only]) && !columns?.some((each) => each.name === only);
    return `${prefix}${name}.${isWrapped ? `${only}.` : ''}`;
  };
  const orByKey = columns ? '' : ' Or give the source a primary key, and turn on “Go by the key”.';
  return (message) => {
    const kind = kindOf(message);
    const isInsert = inserts.includes(kind as string);
    if (!isInsert && kind !== update && kind !== remove)
      return unknownKind(field, kind, [...inserts, update!, remove!]);
    const [old, now] = [isInsert ? null : beforeOf(message), kind === remove ? {} : afterOf(message)];
    if (!isRow(now)) return 'It has no row in "after".';
    const after = within('after', now);
    if (isInsert) return [[Kind.Insert, after]];
    if (!isRow(old)) {
      if (kind === update && normalize && !columns) return [[Kind.After, after]];
      const what = kind === update ? 'an update' : 'a delete';
      return `It is ${what} with no row in "before", so there is nothing to take back. ${cure}${kind === update ? orByKey : ''}`;
    }
    const before = within('before', old);
    return kind === remove
      ? [[Kind.Delete, before]]
      : [
          [Kind.Before, before],
          [Kind.After, after],
        ];
  };
}

const SCHEMA_INCLUDE = "'debezium-json.schema-include'";

function debezium(messages: Messages, source: SourceSettings): Unpacker {
  const cure = 'In PostgreSQL, run ALTER TABLE … REPLICA IDENTITY FULL.';
  const [bare, wrapped] = ['', 'payload.'].map((prefix) =>
    beforeAndAfter(messages, source, prefix, 'op', ['u', 'd', 'c', 'r'], cure),
  ) as [Unpacker, Unpacker];
  const [outer, inner] = [messages.reader('op') ?? nothing, messages.reader('payload.op') ?? nothing];
  return (message) => {
    if (inner(message) !== null)
      return source.wrapper === 'none'
        ? `Its envelope lies in "payload", beside a schema. Give the table ${SCHEMA_INCLUDE} = 'true'.`
        : wrapped(message);
    return source.wrapper === 'schema' && outer(message) !== null
      ? `Its envelope has no schema around it. Remove the table's ${SCHEMA_INCLUDE}.`
      : bare(message);
  };
}

/** Canal and Maxwell give the row as it is, and what its changed fields were. Canal gives a list of each. */
function dataAndOld(messages: Messages, { columns }: SourceSettings, isCanal: boolean): Unpacker {
  const kinds = isCanal ? ['INSERT', 'UPDATE', 'DELETE'] : ['insert', 'update', 'delete'];
  const rowsIn = (value: Value | undefined): Row[] | undefined => {
    const rows = isCanal ? value : [value];
    return Array.isArray(rows) && rows.every(isRow) ? rows : undefined;
  };
  return (message) => {
    const { type = null, data, old } = messages.row(message);
    if (isCanal && type === 'CREATE') return [];
    if (!kinds.includes(type as string)) return unknownKind('type', type, kinds);
    const [rows, olds] = [rowsIn(data), rowsIn(old)];
    if (!rows) return `It has no ${isCanal ? 'list of rows' : 'row'} in "data".`;
    if (type !== kinds[1]) return rows.map((row) => [type === kinds[0] ? Kind.Insert : Kind.Delete, row]);
    if (!olds || olds.length < rows.length) return 'It is an update with no old values in "old".';
    // Flink takes a field that any row of the message changed for changed in all, and so for NULL in the others.
    const blank = Object.fromEntries((columns ? olds : []).flatMap(Object.keys).map((name) => [name, null]));
    return rows.flatMap((row, index): Image[] => [
      [Kind.Before, { ...row, ...blank, ...olds[index] }],
      [Kind.After, row],
    ]);
  };
}

/** A message's key as fields, if it is a JSON object, with or without a schema. */
export function keyFields(written: Value): Row | undefined {
  const key = typeof written === 'string' ? parseJson(written) : written;
  if (!isRow(key)) return undefined;
  return 'schema' in key && isRow(key.payload) ? key.payload : key;
}

function upsert(messages: Messages, { columns, primaryKey = [] }: SourceSettings): Unpacker {
  const keyOf = messages.reader('kafka.key') ?? nothing;
  // Debezium's transformation that flattens the envelope leaves these. Flink's upsert table does not heed them.
  const [deleted, op] = ['__deleted', '__op'].map((mark) => (!columns && messages.reader(mark)) || nothing);
  return (message) => {
    if (!messages.isTombstone(message))
      return [
        [
          asText(deleted!(message)).toLowerCase() === 'true' || op!(message) === 'd'
            ? Kind.Delete
            : Kind.After,
          '',
        ],
      ];
    const key = keyOf(message);
    if (key === null)
      return 'It is a tombstone with no key, so nothing says which row it deletes. Dump the topic with its keys, as kcat -J does.';
    const fields = keyFields(key) ?? (primaryKey.length === 1 ? { [primaryKey[0]!]: key } : {});
    return [[Kind.Delete, { ...fields, kafka: messages.row(message).kafka! }]];
  };
}

export const UNPACKERS: Record<Changelog, (messages: Messages, source: SourceSettings) => Unpacker> = {
  debezium,
  upsert,
  canal: (messages, source) => dataAndOld(messages, source, true),
  maxwell: (messages, source) => dataAndOld(messages, source, false),
  ogg: (messages, source) =>
    beforeAndAfter(messages, source, '', 'op_type', ['U', 'D', 'I'], 'Have GoldenGate write before images.'),
};
