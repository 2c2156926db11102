import { asText } from '../base/values';
import { list } from '../base/words';
import { asHeld, type Events } from '../input/events';
import type { GraphNode } from '../schema/graph';

/** What an exported job takes from a message's envelope. */
const ENVELOPE = /^kafka\.(?:timestamp|partition|offset|key|topic|arrived)(?:\.|$)/;

/** The topics that a source names, or else those that its rows came from, or else the one called `slug`. */
export function topicsOf({ settings }: GraphNode, events: Events, slug: string): readonly string[] {
  if (settings.topics) return settings.topics as string[];
  const { table, order } = asHeld(events);
  const topicOf = table.reader('kafka.topic');
  const seen = new Set<string>();
  if (topicOf) for (const row of order) seen.add(asText(topicOf(row) ?? ''));
  const topics = [...seen].filter((topic) => /^[\w.-]{1,249}$/.test(topic)).sort();
  return topics.length > 0 ? topics : [slug];
}

/** Where the rows that a job reads from Kafka would not be those of a source's dump. */
export function dumpNotes({ name, settings }: GraphNode, { table, order, notes }: Events): string[] {
  const isDump = table.file?.kafkaClock !== undefined;
  const lacking = table.fields.filter((field) => field.startsWith('kafka.') && !ENVELOPE.test(field));
  const keyOf = table.reader('kafka.key');
  return [
    isDump &&
      lacking.length > 0 &&
      `On Kafka, the rows of ${name} have null for ${list(lacking, 'and', 5)}, which the job does not take from a message.`,
    isDump &&
      keyOf !== undefined &&
      order.some((row) => typeof (keyOf(row) ?? '') !== 'string') &&
      `The dump of ${name} has decoded keys. On Kafka the job reads a key as JSON text, and may skip a message whose key is binary.`,
    table.file?.partitions !== undefined &&
      `A capture decodes Avro and Protobuf, but the job reads only JSON. If the topic of ${name} is binary, it skips every message.`,
    (notes.some(({ code }) => code === 'envelopes-as-rows') || (!isDump && settings.rowsIn !== undefined)) &&
      `The rows of ${name} are not whole values of messages, but the job takes each value as a row. On Kafka, change its parser.`,
  ].filter((note) => note !== false);
}
