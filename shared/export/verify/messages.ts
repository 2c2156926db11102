import { asText, type Row, type Value } from '../../base/values';
import type { Work } from '../../base/work';
import { isOfKey } from '../../input/declared/settings';
import type { BoundColumn, DeclaredTable } from '../../input/declared/table';
import { asHeld, Kind, type Events } from '../../input/events';
import { ROWS_PER_STEP } from '../../input/limits';
import type { SourceSettings } from '../../input/source-settings';
import { otherTopics } from '../../input/topics';
import type { Connector } from '../../sql/plan/connector';

/** A table as a script reads it, with its rows. */
export interface ReadTable {
  connector: Connector;
  settings: SourceSettings;
  events: Events;
}

/** One line of a log. Flink's format reads its `value` and `key`, and `columns` are what those do not give. */
interface Message {
  at: number;
  partition: number;
  value?: string;
  key?: string;
  /** For one with no `value`. */
  change?: Kind;
  columns?: Row;
}

/** How Flink reads a table's messages. */
export interface Decoding {
  /** Absent if the rows are not the text that the table's format reads. */
  format?: string;
  /** Those that the message's key holds, and whether its value has them too. */
  keyColumns: string[];
  valueHasKey: boolean;
  /** Whether the key is JSON, for Flink to read. */
  readsKey: boolean;
}

const JSON_FORMAT = /^(?:(?:debezium|canal|maxwell|ogg)-)?json$/;

const declaredIn = (events: Events): DeclaredTable => asHeld(events).table as DeclaredTable;
const isStored = ({ computed, metadata }: BoundColumn): boolean => !computed && metadata === undefined;

export function decodingOf({ connector, settings: source, events }: ReadTable): Decoding {
  const { file, columns } = declaredIn(events);
  const { format = '', options } = connector;
  const hasOwnQuoting = options.some(({ key }) => /csv\.(?:quote|disable-quote|escape)-character$/.test(key));
  const isText = file?.cells
    ? format === 'csv' &&
      !hasOwnQuoting &&
      columns.every((column) => column.computed || column.field !== undefined || !isStored(column))
    : JSON_FORMAT.test(format) && !file?.isDecoded && (source.file ?? source.events) !== undefined;
  const apart = columns.filter(isOfKey).map(({ name }) => name);
  const keyColumns = apart.length === 0 && source.changelog === 'upsert' ? [...source.primaryKey!] : apart;
  const readsKey = isText && keyColumns.length > 0 && connector.option('key.format')?.value.text === 'json';
  return {
    format: isText ? format : undefined,
    keyColumns,
    readsKey,
    valueHasKey: apart.length === 0,
  };
}

/** Flink casts Kafka's timestamp to its column's type itself. */
function valuesAt(row: number, columns: readonly BoundColumn[]): Row | undefined {
  const valueOf = ({ metadata, written, read }: BoundColumn): Value =>
    metadata === 'timestamp' && typeof written(row) === 'number' ? written(row) : read(row);
  return columns.length > 0
    ? Object.fromEntries(columns.map((column) => [column.name, valueOf(column)]))
    : undefined;
}

function csvLines({ raw, columns }: DeclaredTable, separator = ','): (row: number) => string {
  const readers = columns.filter(isStored).map(({ field }) => raw.spelled?.(field!) ?? raw.reader(field!)!);
  const cell = (text: string): string =>
    text.includes(separator) || /["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  return (row) => readers.map((read) => cell(asText(read(row) ?? ''))).join(separator);
}

/** The rows as Tidemark decoded them. */
function* decodedMessages(events: Events): Generator<Message> {
  const { table, order, arrivalTimes, partitionOf, changes } = asHeld(events);
  const columns = (table as DeclaredTable).columns.filter(({ computed }) => !computed);
  for (const row of order)
    yield {
      at: arrivalTimes[row]!,
      partition: partitionOf[row]!,
      change: changes?.[row] as Kind,
      columns: valuesAt(row, columns),
    };
}

/** Those in which Tidemark found no row too, each with the message before it, since Flink may find one or fail. */
function* textMessages(read: ReadTable): Generator<Message> {
  const { settings: source, events } = read;
  const { table, order, arrivalTimes, partitionOf, messageOf } = asHeld(events);
  const { raw, columns } = table as DeclaredTable;
  const { format, readsKey, valueHasKey } = decodingOf(read);
  const messages = events.log?.messages ?? raw;
  const lastRows = new Int32Array(messages.length).fill(-1);
  for (let row = 0; row < table.length; row++) lastRows[messageOf?.[row] ?? row] = row;
  const isRead = new Uint8Array(table.length);
  for (const row of order) isRead[row] = 1;

  const others = otherTopics(messages, source);
  const queue: { message: number; at: number; partition: number }[] = [];
  for (let message = 0, beside = order[0] ?? -1; message < messages.length; message++) {
    const row = lastRows[message]!;
    if (isRead[row]) beside = row;
    const isEmpty = source.changelog !== 'upsert' && events.log?.messages.isTombstone(message);
    if (isRead[row] || !(others[message] || isEmpty || source.skipUnreadable))
      queue.push({ message, at: arrivalTimes[beside] ?? 0, partition: partitionOf[beside] ?? 0 });
  }

  const keyOf = messages.reader('kafka.key');
  const ofEnvelope = columns.filter(
    (column) => column.metadata !== undefined && !(readsKey && isOfKey(column)),
  );
  const ofTombstone = readsKey ? ofEnvelope : columns.filter(({ computed }) => !computed);
  const hasOwnKafka = columns.some(({ field }) => field === 'kafka');
  const textOf =
    format === 'csv'
      ? csvLines(table as DeclaredTable, source.separator)
      : (message: number): string =>
          JSON.stringify({ ...messages.row(message), ...(!hasOwnKafka && { kafka: undefined }) });
  for (const { message, at, partition } of queue.sort((a, b) => a.at - b.at)) {
    const [row, isTombstone] = [lastRows[message]!, events.log?.messages.isTombstone(message)];
    const key = readsKey && (isTombstone || !valueHasKey) ? (keyOf?.(message) ?? null) : null;
    yield {
      at,
      partition,
      ...(isTombstone ? { change: Kind.Delete } : { value: textOf(message) }),
      key: key === null ? undefined : asText(key),
      columns: row < 0 ? undefined : valuesAt(row, isTombstone ? ofTombstone : ofEnvelope),
    };
  }
}

/** A table's messages in their order of arrival, as JSON Lines in pieces. */
export function* logOf(read: ReadTable): Work<string[]> {
  const { settings: source, events } = read;
  const messages = decodingOf(read).format ? textMessages(read) : decodedMessages(events);
  const pieces: string[] = [];
  let lines: string[] = [];
  for (const message of messages) {
    if (lines.push(`${JSON.stringify(message)}\n`) < ROWS_PER_STEP) continue;
    pieces.push(lines.join(''));
    lines = [];
    yield {
      doing: `Writing the rows of ${source.table}`,
      done: Math.min(1, (pieces.length * ROWS_PER_STEP) / events.order.length),
    };
  }
  return [...pieces, lines.join('')];
}
