import { asText, isRow, type Row, type Value } from '../../../base/values';
import { parseInstant } from '../../../base/zone';
import { isBinaryValue, parsed, type Message } from './messages';

// Messages that a tool wrote as objects, or as the rows of a table.

export const KCAT_FIELDS = ['payload', 'topic', 'partition', 'offset'];
export const BROKER_TIME = 'logappend';

export function isKcatMessage(record: Row): boolean {
  return KCAT_FIELDS.every((name) => name in record);
}

/** `tidemark capture` writes these too, and may add when each arrived. */
export function kcatMessage(record: Row, line: number): Message {
  const { ts = null, tstype, partition, offset, key = null, topic, payload, payload_error, arrived } = record;
  const kafka = {
    timestamp: ts === -1 ? null : ts,
    partition: partition!,
    offset: offset!,
    key,
    topic: topic!,
  };
  return {
    kafka: arrived === undefined ? kafka : { ...kafka, arrived },
    isBrokerTime: tstype === BROKER_TIME,
    value: payload!,
    error: payload_error ? asText(payload_error) : undefined,
    line,
  };
}

/** A capture starts with how many partitions its topic has. */
export function capturedPartitions({ capture }: Row): number | undefined {
  const { topic, partitions } = isRow(capture) ? capture : ({} as Row);
  return typeof topic === 'string' && Number.isInteger(partitions) ? (partitions as number) : undefined;
}

/** What rpk, Spark and the web consoles call each part, without case or punctuation. */
const NAMES = {
  value: ['value', 'payload', 'content', 'message'],
  partition: ['partition', 'partitionid'],
  offset: ['offset'],
  timestamp: ['timestamp', 'ts'],
  clock: ['timestamptype', 'tstype'],
  key: ['key'],
  topic: ['topic', 'topicname'],
};
type Part = keyof typeof NAMES;
const PARTS = new Map(
  Object.entries(NAMES).flatMap(([part, names]) => names.map((name) => [name, part as Part])),
);

/** The field that holds each part of a message, if there are those of its place in a topic. */
export function partsAmong(fields: readonly string[]): Partial<Record<Part, string>> | undefined {
  const parts: Partial<Record<Part, string>> = {};
  for (const field of fields) {
    const part = PARTS.get(field) ?? PARTS.get(field.toLowerCase().replace(/[_ ]/g, ''));
    if (part) parts[part] ??= field;
  }
  // With no offset, only the lack of any other field shows an envelope.
  const isBare =
    parts.timestamp &&
    fields.filter((field) => !/^headers$/i.test(field)).length === Object.keys(parts).length;
  return parts.partition && (parts.offset ?? isBare) ? parts : undefined;
}

const asWhole = (value: Value): Value =>
  typeof value === 'string' && /^-?\d{1,15}$/.test(value) ? Number(value) : value;

/** Redpanda Console wraps a key or a value, beside how it was encoded. */
function content(value: Value): Value {
  if (
    !isRow(value) ||
    typeof value.encoding !== 'string' ||
    !('payload' in value || 'isPayloadNull' in value)
  )
    return value === '' ? null : value;
  return value.isPayloadNull === true || /^(?:none|null)$/.test(value.encoding)
    ? null
    : (value.payload ?? null);
}

/** Text that names no zone stays text, since the source says which zone that is. */
function timestampOf(written: Value): Value {
  const time = asWhole(written);
  if (time === -1) return null;
  return (
    (typeof time === 'string' && /T.*(?:Z|[+-]\d\d:\d\d)$/.test(time) ? parseInstant(time) : time) ?? time
  );
}

export function exportedMessage(record: Row, line: number): Message | undefined {
  const parts = partsAmong(Object.keys(record));
  const read = (part: Part): Value => (parts?.[part] === undefined ? null : record[parts[part]]!);
  const [partition, offset, topic] = [asWhole(read('partition')), asWhole(read('offset')), read('topic')];
  if (!parts || typeof partition !== 'number' || (parts.offset && typeof offset !== 'number'))
    return undefined;
  const value = read('value');
  return {
    kafka: {
      ...(parts.timestamp && { timestamp: timestampOf(read('timestamp')) }),
      partition,
      ...(parts.offset && { offset }),
      key: content(read('key')),
      ...(parts.topic && { topic: isRow(topic) ? (topic.name ?? null) : topic }),
    },
    isBrokerTime: read('clock') === 1 || /append/i.test(asText(read('clock'))),
    value: content(value),
    error:
      isRow(value) && value.isPayloadTooLarge === true
        ? 'it was too large for the console to export'
        : undefined,
    line,
  };
}

/** Rows of the user's own may have a partition, an offset and a value too, but not a value like this. */
export function holdsRow(message: Message | undefined): boolean {
  const value = message?.value ?? null;
  if (typeof value === 'string') return isRow(parsed(value)) || isBinaryValue(value);
  return isRow(value) && 'offset' in message!.kafka;
}
