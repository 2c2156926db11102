import { losesDigits } from '../../base/long-numbers';
import { LIMITS } from '../limits';
import { BOOLEAN, NULL, NUMBER, TEXT } from '../table/column';
import { decode } from '../table/text';
import { QUOTE, SPACE, type ByteStream } from './byte-stream';
import { PARSED, type Field } from './json-field';
import { BACKSLASH, CLOSE, CLOSE_LIST, COMMA, OPEN, OPEN_LIST, parseJson } from './json-text';
import { Literal } from './literal';
import { fourDigits, MINUS, POINT, POWERS_OF_TEN, ZERO } from './numbers';

// Each function puts the value at `start` in `field`, and gives where it ends. `escaped` is 1 for JSON within a
// string, where a backslash stands before each quote, and else 0.

/** In place of a position: the line is for `parseJson`. */
export const UNSURE = -1;

const PLUS = 43;
const LETTER_E = 101;
const WORDS = [null, false, true].map((value) => ({ value, literal: Literal.of(String(value)) }));
/** It may have a fraction that is too long, or an escape that stands for a digit, a quote or a bracket. */
const UNSURE_LIST = /\d{9}\.|\\u00[2357]/;

/** One that is not kept, such as a message's headers, need only be valid. */
export function scanList(
  stream: ByteStream,
  field: Field,
  start: number,
  escaped: number,
  depth: number,
): number {
  const { bytes } = stream;
  for (let at = start; !field.column && at !== UNSURE && (at === start || bytes[at] === COMMA);) {
    at = scanScalar(stream, field, at + 1, escaped);
    field.kind = PARSED;
    if (at !== UNSURE && bytes[at] === CLOSE_LIST) return at + 1;
  }
  return scanByParsing(stream, field, start, escaped, depth);
}

export function scanScalar(stream: ByteStream, field: Field, start: number, escaped: number): number {
  const byte = stream.bytes[start]!;
  if (byte === (escaped ? BACKSLASH : QUOTE)) return scanText(stream, field, start, escaped);
  return byte < OPEN_LIST ? scanNumber(stream, field, start) : scanWord(stream, field, start);
}

function scanText(stream: ByteStream, field: Field, quote: number, escaped: number): number {
  const { bytes } = stream;
  if (bytes[quote + escaped] !== QUOTE) return UNSURE;
  const start = quote + escaped + 1;
  const end = plainEnd(stream.view, start);
  if (bytes[end] !== (escaped ? BACKSLASH : QUOTE) || bytes[end + escaped] !== QUOTE)
    return scanByParsing(stream, field, quote, escaped, 0);
  field.kind = TEXT;
  field.start = start;
  field.end = end;
  return end + escaped + 1;
}

function scanNumber(stream: ByteStream, field: Field, start: number): number {
  const { bytes } = stream;
  const first = bytes[start] === MINUS ? start + 1 : start;
  let end = first;
  let value = 0;
  let point = 0;
  for (let four; (four = fourDigits(stream.view, end)) >= 0; end += 4) value = value * 10_000 + four;
  for (; ; end++) {
    const digit = bytes[end]! - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (digit === POINT - ZERO && point === 0) point = end;
    else break;
  }
  const whole = (point || end) - first;
  if (whole === 0 || point === end - 1 || (whole > 1 && bytes[first] === ZERO)) return UNSURE;
  if ((bytes[end]! | 0x20) === LETTER_E) return scanExponent(stream, field, start, end);
  field.kind = NUMBER;
  if (point === 0 && value > Number.MAX_SAFE_INTEGER) {
    field.kind = TEXT;
    field.start = start;
    field.end = end;
  } else if (point === 0 || end - first <= 16) {
    if (point > 0) value /= POWERS_OF_TEN[end - point - 1]!;
    field.number = first > start ? -value : value;
  } else {
    const text = decode(bytes, start, end);
    // Whether such a fraction keeps its digits depends on the rest of the row.
    if (losesDigits(text.slice(first - start, point - start), text.slice(point + 1 - start))) return UNSURE;
    field.number = Number(text);
  }
  return end;
}

function scanExponent(stream: ByteStream, field: Field, start: number, letter: number): number {
  const { bytes } = stream;
  let end = letter + (bytes[letter + 1] === PLUS || bytes[letter + 1] === MINUS ? 2 : 1);
  while (bytes[end]! >= ZERO && bytes[end]! <= ZERO + 9) end++;
  field.kind = NUMBER;
  field.number = Number(decode(bytes, start, end));
  return Number.isFinite(field.number) ? end : UNSURE;
}

function scanWord(stream: ByteStream, field: Field, start: number): number {
  for (const { value, literal } of WORDS) {
    if (!literal.isAt(stream.view, start)) continue;
    field.kind = value === null ? NULL : BOOLEAN;
    field.number = Number(value);
    return start + literal.length;
  }
  return UNSURE;
}

/** A list, or a text with an escape. */
function scanByParsing(
  stream: ByteStream,
  field: Field,
  start: number,
  escaped: number,
  depth: number,
): number {
  const { bytes } = stream;
  let end = start;
  let open = 0;
  let isInText = false;
  let isEscape = false;
  do {
    if (escaped && bytes[end] === BACKSLASH) end++;
    const byte = bytes[end++]!;
    if (byte < SPACE || depth + open >= LIMITS.nesting) return UNSURE;
    if (isEscape) isEscape = false;
    else if (byte === QUOTE) isInText = !isInText;
    else if (isInText) isEscape = byte === BACKSLASH;
    else if (byte === OPEN_LIST || byte === OPEN) open++;
    else if (byte === CLOSE_LIST || byte === CLOSE) open--;
  } while (isInText || open > 0);
  const written = decode(bytes, start, end);
  if (bytes[start] === OPEN_LIST && UNSURE_LIST.test(written)) return UNSURE;
  const text = escaped ? (parseJson(`"${written}"`) as string | undefined) : written;
  const value = text === undefined ? undefined : parseJson(text);
  if (value === undefined) return UNSURE;
  field.kind = PARSED;
  field.parsed = value;
  return end;
}

/** The first quote, backslash or control character. Each sets the top bit of its place among four. */
function plainEnd(view: DataView, start: number): number {
  for (let at = start; ; at += 4) {
    const word = view.getInt32(at, true);
    const below =
      ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020);
    const marks = below & ~word & 0x80808080;
    if (marks !== 0) return at + 3 - (Math.clz32(marks & ~(marks - 1)) >> 3);
  }
}
