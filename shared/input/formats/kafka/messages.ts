import { isRow, type Row, type Value } from '../../../base/values';
import { quote, shorten } from '../../../base/words';
import { parseJson } from '../json-text';
import type { TableBuilder } from '../table-builder';

export const DUMP_AS_JSON =
  'Save the topic with tidemark capture, which decodes both through a schema registry, or with kcat -J -s value=avro -r REGISTRY_URL.';

/** Control characters other than tabs and line ends, which no JSON text holds. */
// oxlint-disable-next-line no-control-regex
export const BINARY = /[\x00-\x08\x0e-\x1a\x1c-\x1f]/;

/** As it is, or in Base64, where a schema registry's header gives four As. */
export const isBinaryValue = (text: string): boolean => BINARY.test(text) || /^AAAA[\w+/]{4,}=*$/.test(text);

/** A Kafka message, whichever tool dumped it. */
export interface Message {
  /** What the dump has of its envelope. */
  kafka: Row;
  /** Whether its timestamp is the broker's, and not the producer's. */
  isBrokerTime: boolean;
  /** JSON text, or what that holds. Null for a tombstone. */
  value: Value;
  /** Why the tool could not decode its value. */
  error?: string;
  line: number;
}

/** What a value holds, even if its producer made JSON of JSON text. Undefined if it is no JSON. */
export function parsed(value: Value): Value | undefined {
  const inner = typeof value === 'string' ? parseJson(value) : value;
  return typeof inner === 'string' && inner.startsWith('{') ? parseJson(inner) : inner;
}

function notePartition({ facts }: TableBuilder, partition: Value | undefined): void {
  if (typeof partition === 'number') facts.highestPartition = Math.max(facts.highestPartition, partition);
}

/** kcat tells when it reaches the end of a partition, an empty one too. */
export function addStatusLine(builder: TableBuilder, text: string): void {
  const partition = /% Reached end of topic \S+ \[(\d+)\]/.exec(text)?.[1];
  if (partition) notePartition(builder, Number(partition));
}

export function addMessage(
  builder: TableBuilder,
  { kafka, isBrokerTime, value, error, line }: Message,
): void {
  const row = parsed(value);
  if (isRow(row)) {
    if (builder.facts.kafkaClock !== 'producer')
      builder.facts.kafkaClock = isBrokerTime ? 'broker' : 'producer';
    return builder.addRecord(Object.assign(row, { kafka }), line);
  }
  notePartition(builder, kafka.partition);
  if (error !== undefined)
    builder.reject(
      line,
      `This message's value could not be decoded: ${shorten(error.replace(/\.$/, ''), 300)}.`,
    );
  else if (row === null) builder.addTombstone(kafka, line);
  else if (typeof value === 'string' && isBinaryValue(value))
    builder.reject(line, `This message's value is binary, probably Avro or Protobuf. ${DUMP_AS_JSON}`, {
      telling: true,
      ofValue: true,
    });
  else builder.reject(line, `This message's value is not a JSON object: ${quote(value)}.`, { ofValue: true });
}
