import type { Value } from '../base/values';
import { count, list, quote } from '../base/words';
import type { InputNote, Table } from './events';
import type { SourceSettings } from './source-settings';

/** Marks the rows of other topics, if the dump has some of the table's own. */
export function otherTopics(raw: Pick<Table, 'length' | 'reader'>, { topics }: SourceSettings): Uint8Array {
  const others = new Uint8Array(raw.length);
  const topicOf = topics && raw.reader('kafka.topic');
  if (!topicOf) return others;
  let [latest, isOther]: [Value | undefined, number] = [undefined, 0];
  for (let row = 0; row < others.length; row++) {
    const topic = topicOf(row);
    if (topic !== latest) isOther = Number(!topics.includes((latest = topic) as string));
    others[row] = isOther;
  }
  return others.includes(0) ? others : others.fill(0);
}

/** A dump with none of the table's topics is read whole, since it may be of a copy under another name. */
export function missingTopicNotes(raw: Table, { topics }: SourceSettings): InputNote[] {
  const topicOf = topics && raw.reader('kafka.topic');
  if (!topicOf) return [];
  const found = new Set<string>();
  for (let row = 0; row < raw.length; row++) {
    const topic = topicOf(row);
    if (topics.includes(topic as string)) return [];
    if (typeof topic === 'string') found.add(topic);
  }
  const message = `The table reads the topic ${list(topics.map(quote), 'or')}, but the dump is of ${list([...found].map(quote), 'and', 5)}. All its rows are read as the table's.`;
  return found.size > 0 ? [{ code: 'other-topics', severity: 'notice', message }] : [];
}

export function topicNotes(others: number, { topics = [] }: SourceSettings): InputNote[] {
  const message = `${count(others, 'row')} of the dump ${others > 1 ? 'are' : 'is'} not of the topic ${list(topics.map(quote), 'or')}, and left out.`;
  return others > 0 ? [{ code: 'other-topics', severity: 'notice', message }] : [];
}
