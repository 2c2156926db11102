import { isRow, type Value } from '../../../base/values';
import { quote } from '../../../base/words';
import { wordsOf } from '../../guess';
import { decode } from '../../table/text';
import type { Format } from '../format';
import { Head, most } from '../head';
import { parseJson } from '../json-text';
import { isNoise, isNotice, passNotice } from '../noise';
import type { TableBuilder } from '../table-builder';
import { addMessage, BINARY, type Message } from './messages';

// Kafka's console consumer prints what it was asked for with tabs between: timestamp, partition, offset, headers,
// key, value. Confluent's command line prints the key first, and its labels with spaces between.

const LABEL =
  /(CreateTime|LogAppendTime|Timestamp|Partition|Offset|Delivery|Epoch): ?(-?\d+|NOT_PRESENT)|NO_TIMESTAMP/g;
const LABELS = new RegExp(`^(?:(?:${LABEL.source}) ?)+$`);
const KEY_AND_VALUE = /^(?:[^\t{]*|\{[^\t]*\})\t\{"[^\t]*\}\s*$/;

/** A line's labels, its value, and what else stands before that: headers, a key, or both. */
function split(line: string): { labels: string[]; others: string[]; value: string } {
  const cells = line.split('\t');
  const value = cells.pop()!.trim();
  return {
    labels: cells.filter((cell) => LABELS.test(cell)),
    others: cells.filter((cell) => !LABELS.test(cell)),
    value,
  };
}

const PAIR = /(?<=^|,)[\w.-]+(?=:)/g;
const HEADER_NAME =
  /\b(?:trace\w*|span\w*|correlation\w*|b3|content|schema|producer)\b|^(?:x|ce) |\b(?:event|message) type$|^type id$/;
const KEY_NAME = /^(?:user|tenant|customer|account|device|order|id)\b/;

/** Whether the one cell before each value is its headers or its key. A key may look like headers, as `user:42` does. */
function loneCellIn(lines: readonly string[], builder: TableBuilder): 'key' | 'headers' {
  const cells = lines.map(split).flatMap(({ others }) => (others.length === 1 ? others : []));
  if (cells.includes('NO_HEADERS')) return 'headers';
  const names = cells.map((cell) => (/^[\w.-]+:/.test(cell) ? cell.match(PAIR)!.map(wordsOf) : []));
  if (cells.length === 0 || names.some(({ length }) => length === 0)) return 'key';
  const isHeaders =
    names.every((own) => own.some((name) => HEADER_NAME.test(name))) ||
    names.some((own) => own.length > 1 && !own.some((name) => KEY_NAME.test(name)));
  const message = `${quote(cells[0])} could be a message's key or its headers, and was read as ${isHeaders ? 'kafka.headers' : 'kafka.key'}. Dump with both print.key and print.headers to settle it.`;
  builder.note('key-or-headers', 'notice', message);
  return isHeaders ? 'headers' : 'key';
}

function messageIn(text: string, line: number, lone: 'key' | 'headers'): Message {
  const { labels, others, value } = split(text);
  const kafka: Record<string, Value> = {};
  let isBrokerTime = false;
  for (const [, name = 'Timestamp', digits] of labels.join(' ').matchAll(LABEL)) {
    const number = digits === undefined || digits === '-1' ? null : Number(digits);
    if (name.includes('Time')) kafka.timestamp = number;
    else if (name === 'Partition' || name === 'Offset') kafka[name.toLowerCase()] = number;
    isBrokerTime ||= name === 'LogAppendTime';
  }
  const last = others.at(-1);
  if (last !== undefined && last !== 'NO_HEADERS')
    kafka[others.length > 1 ? 'key' : lone] = last === 'null' ? null : last;
  // A binary value may hold tabs, and then its last piece alone may look like text.
  const isTorn = !value.startsWith('{') && value !== 'null' && BINARY.test(text);
  // Confluent's command line prints nothing for a tombstone.
  const isAbsent =
    value === '' && labels.some((label) => label.startsWith('Timestamp') || label.includes(' '));
  return { kafka, isBrokerTime, value: isTorn ? text : isAbsent ? null : value, line };
}

/** Such as `key:{…}`, where nothing shows what the text before the value is. */
function hasOtherSeparator(line: string): boolean {
  const start = line.indexOf('{"');
  return (
    start > 0 &&
    !line.includes('\t') &&
    /[^\s[,]/.test(line.slice(0, start)) &&
    isRow(parseJson(line.slice(start)))
  );
}

const OTHER_SEPARATOR =
  'This line has other text before its JSON, and no tab between them. Dump the topic with tabs as separators, with kcat -J, or with tidemark capture.';

/** A key may start as a comment does. */
const isMessage = (text: string): boolean => /\t(?:\{|null\s*$)/.test(text) || !isNoise(text);

/** For a last line with no line break, which the consumer prints after every message. */
function isCut(text: string, previous: string, lone: 'key' | 'headers'): boolean {
  if (!isMessage(text) || BINARY.test(text)) return false;
  const { value } = messageIn(text, 0, lone);
  if (typeof value !== 'string' || parseJson(value) !== undefined) return false;
  return value === '' || value.startsWith('{') || text.split('\t').length < previous.split('\t').length;
}

export const consoleLines: Format = {
  fits({ lines: all }) {
    const lines = all.slice(
      Math.max(
        0,
        all.findIndex((line) => !isNotice(line)),
      ),
    );
    const first = lines.find((line) => !line.endsWith('\tnull')) ?? lines[0] ?? '';
    const { labels, others, value } = split(first);
    // A file of cells has a header, with as many tabs as its rows.
    const isHeadersAndKey =
      others.length === 2 && value.startsWith('{"') && /^NO_HEADERS$|^[\w.-]+:\D/.test(others[0]!);
    return (
      labels.length > 0 ||
      KEY_AND_VALUE.test(first) ||
      isHeadersAndKey ||
      (lines.length > 0 && lines.every(hasOtherSeparator)) ||
      most(lines, (line) => /^\w+Time:\d/.test(line))
    );
  },

  *read(source, builder, { encoding }) {
    const head = new Head(source, encoding);
    const stream = head.stream();
    builder.begin(source, 'Kafka console consumer', 'line', stream.encoding);
    const lone = loneCellIn(head.text.split(/\r\n?|\n/).slice(0, -1), builder);
    let hasBegun = false;
    let previous = '';
    do {
      for (let end = stream.lineEnd(); end >= 0; end = stream.lineEnd()) {
        const text = decode(stream.bytes, stream.at, end);
        if (hasOtherSeparator(text) && !isNoise(text)) builder.reject(stream.line, OTHER_SEPARATOR);
        else if (stream.isAdded(end) && builder.length > 0 && isCut(text, previous, lone))
          builder.passCutLine(stream.line);
        else if (isMessage(text) && (hasBegun ||= !passNotice(builder, text, stream.line)))
          addMessage(builder, messageIn(text, stream.line, lone));
        previous = text;
        stream.passLine(end);
      }
      yield stream.progress;
    } while (stream.more());
  },
};
