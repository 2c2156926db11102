import { isRow, type Row } from '../../base/values';
import { shorten } from '../../base/words';
import type { Work } from '../../base/work';
import { LIMITS, ROWS_PER_STEP } from '../limits';
import { decode } from '../table/text';
import { CR, LF, QUOTE, SPACE, type ByteStream } from './byte-stream';
import { countBreaks } from './csv-scanner';
import type { Format } from './format';
import { Head, most } from './head';
import { JsonShortcut } from './json-shortcut';
import { BACKSLASH, CLOSE, CLOSE_LIST, COMMA, OPEN, OPEN_LIST, parseJson } from './json-text';
import { addStatusLine } from './kafka/messages';
import { isNoise, isNotice, passNotice } from './noise';
import { Records } from './records';
import type { TableBuilder } from './table-builder';
import { rowsWrappedIn } from './wrapped';

const LIST = /^\[\s*(?:[{\]]|$)/;

function isWholeObject(line: string): boolean {
  return line.startsWith('{') && isRow(parseJson(line.replace(/,$/, '')));
}

const firstOf = (lines: readonly string[]): string => lines.find((line) => !isNotice(line))?.trim() ?? '';

export const json: Format = {
  fits({ lines }) {
    const first = firstOf(lines);
    return LIST.test(first) || first.startsWith('{') || first === 'null' || most(lines, isWholeObject);
  },

  *read(source, builder, settings) {
    const head = new Head(source, settings.encoding);
    const [stream, first] = [head.stream(), firstOf(head.lines)];
    const whole = LIST.test(first) ? 0 : head.lines.filter(isWholeObject).length;
    const records = new Records(builder, settings);
    // Within one object, each item of a list may have a line of its own.
    const mayBeOne = first.startsWith('{') && (whole < 2 || /[[{]$/.test(first));
    const only = mayBeOne ? yield* onlyObject(stream) : undefined;
    const rows =
      only && settings.rowsIn === undefined ? rowsWrappedIn(only, source, builder, settings) : undefined;
    const isLines = whole > 0 && !only;
    builder.begin(source, isLines ? 'JSON Lines' : 'JSON', rows ? 'row' : 'line', stream.encoding);
    const shortcut = new JsonShortcut(stream, records, builder);
    if (!rows)
      yield* (isLines ? readLines : readObjects)(stream, textReader(builder, records), shortcut, builder);
    for (const [index, row] of rows?.entries() ?? []) {
      if (index % ROWS_PER_STEP === 0) yield stream.progress;
      records.addItem(row, index + 1);
    }
    records.end();
  },
};

/** `isUnended` for a last line that has no line break. */
type TextReader = (text: string, line: number, isUnended?: boolean) => void;

function textReader(builder: TableBuilder, records: Records): TextReader {
  let hasBegun = false;
  return (text, line, isUnended) => {
    if (!text.startsWith('{') && isNoise(text)) return addStatusLine(builder, text);
    if (!(hasBegun ||= !passNotice(builder, text, line))) return;
    const value = parseJson(text.endsWith(',') ? text.slice(0, -1) : text);
    if (isRow(value)) return records.add(value, line);
    // The console consumer prints this for a message without a value.
    if (value === null) return builder.addTombstone({}, line);
    if (isUnended && text.startsWith('{') && records.areMessages) return builder.passCutLine(line);
    const cut = text.startsWith('{') && !/\},?$/.test(text);
    const fault = value !== undefined ? 'is not a JSON object' : cut ? 'is cut short' : 'is not valid JSON';
    builder.reject(line, `This row ${fault}: ${shorten(text.slice(0, 200).replace(/[\s\p{Cc}]+/gu, ' '))}.`);
  };
}

/** The object that is all of a file, which may be far longer than a row. It stays in the stream's window. */
function* onlyObject(stream: ByteStream): Work<Row | undefined> {
  const start = stream.bytes.indexOf(OPEN);
  stream.longest = LIMITS.objectBytes;
  let end = objectEnd(stream.bytes, start);
  for (; (end < 0 || stream.bytes.length - end < 1024) && stream.more(); end = objectEnd(stream.bytes, start))
    yield stream.progress;
  const isAlone = end >= 0 && stream.ended && decode(stream.bytes, end).split('\n').every(isNoise);
  const object = isAlone ? parseJson(decode(stream.bytes, start, end)) : undefined;
  return isRow(object) ? object : undefined;
}

function* readLines(
  stream: ByteStream,
  add: TextReader,
  shortcut: JsonShortcut,
  builder: TableBuilder,
): Work<void> {
  do {
    for (;;) {
      shortcut.take();
      const end = stream.lineEnd();
      if (end < 0) break;
      add(decode(stream.bytes, stream.at, end).trim(), stream.line, stream.isAdded(end));
      stream.passLine(end);
    }
    builder.reserve(stream.progress.done);
    yield stream.progress;
  } while (stream.more());
}

/** Objects however they are laid out: in an array, or one after another as `jq` prints them. */
function* readObjects(
  stream: ByteStream,
  add: TextReader,
  shortcut: JsonShortcut,
  builder: TableBuilder,
): Work<void> {
  let openLists = 0;
  do {
    const { bytes } = stream;
    while (stream.at < bytes.length) {
      const byte = bytes[stream.at]!;
      if (byte === LF || byte === CR) {
        if (stream.lineEnd() < 0) break;
        stream.passLine(stream.at);
        shortcut.take();
      } else if (byte <= SPACE || byte === COMMA || byte === OPEN_LIST || byte === CLOSE_LIST) {
        openLists += Number(byte === OPEN_LIST) - Number(byte === CLOSE_LIST);
        stream.at++;
      } else {
        let end = byte === OPEN ? objectEnd(bytes, stream.at) : strayEnd(stream);
        if (end < 0 && !stream.ended) break;
        if (end < 0) [end, openLists] = [bytes.length, 0];
        add(decode(bytes, stream.at, end).trim(), stream.line);
        stream.line += countBreaks(bytes, stream.at, end);
        stream.at = end;
      }
    }
    builder.reserve(stream.progress.done);
    yield stream.progress;
  } while (stream.more());
  if (openLists > 0)
    builder.reject(stream.line - 1, 'The file ends before its list is closed, so it was cut short.');
}

/** Just past the brace that closes the one at `start`, or -1. */
function objectEnd(bytes: Uint8Array, start: number): number {
  let depth = 0;
  for (let i = start; i < bytes.length; i++) {
    const byte = bytes[i];
    if (byte === OPEN) depth++;
    else if (byte === CLOSE && --depth === 0) return i + 1;
    else if (byte === QUOTE) {
      // No string spans lines, so a lost quote spoils only its own row.
      for (i++; i < bytes.length && bytes[i] !== QUOTE && bytes[i] !== LF; i++)
        if (bytes[i] === BACKSLASH) i++;
    }
  }
  return -1;
}

/** What is not an object runs to the end of its line, or to the next object. */
function strayEnd({ bytes, at }: ByteStream): number {
  for (let i = at; i < bytes.length; i++)
    if (bytes[i] === LF || bytes[i] === CR || bytes[i] === OPEN) return i;
  return -1;
}
