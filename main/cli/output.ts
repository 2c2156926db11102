import { once } from 'node:events';
import { LazyList, type Listing } from '../../shared/base/listing';
import { BadInput, type Problem } from '../../shared/base/problem';

/** Control characters drive a terminal, and direction characters reorder what it shows. JSON escapes only those below a space. */
const RAW_IN_JSON = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const UNPRINTABLE = new RegExp(`\\p{Cc}|${RAW_IN_JSON.source}`, 'gu');
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const escaped = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** GitHub's runner obeys `##[name]` anywhere in a line. In JSON, the escape stands for the same text. */
const withoutInnerCommands = (text: string): string => text.replace(/##\[(?=[a-z])/gi, `##${escaped('[')}`);

/** Text that a terminal shows on one line, and does not obey. */
export function printable(text: string): string {
  return withoutInnerCommands(text.replace(UNPRINTABLE, escaped));
}

/** The same for JSON, which still stands for the same value. */
export function printableJson(json: string): string {
  return withoutInnerCommands(json.replace(RAW_IN_JSON, escaped));
}

/** The runner also obeys a line that opens with `::name::` or `::name …::`. */
function printedLine(line: string): string {
  return `${printable(line).replace(/^(\s*):(?=:[a-z-]+(?: .*)?::)/i, `$1${escaped(':')}`)}\n`;
}

/** Names its file already, and may show the line at fault. */
export class NamedBadInput extends BadInput {
  constructor(
    message: string,
    readonly excerpt: readonly string[] = [],
    /** As it was thrown, with its place. */
    readonly original: Problem = { message },
  ) {
    super({ message });
  }
}

/** One line on standard error, and any that show what it is about. */
export function complain(message: string, excerpt: readonly string[] = []): void {
  process.stderr.write([`tidemark: ${message}`, ...excerpt].map(printedLine).join(''));
}

/** Prints lines for people to read. Users' text in them needs no care of its own. */
export function print(lines: Iterable<string>): Promise<void> {
  return write(printedLines(lines));
}

function* printedLines(lines: Iterable<string>): Generator<string> {
  for (const line of lines) yield printedLine(line);
}

/** Prints JSON with an item of a list on each line, in pieces, since it may not fit in one string. */
export function printJson(value: unknown): Promise<void> {
  return write(jsonText(value));
}

/** What `printJson` prints. */
export function* jsonText(value: unknown): Generator<string> {
  for (const piece of jsonPieces(value, '')) yield printableJson(piece);
}

const ITEMS_PER_PIECE = 256;

function* jsonPieces(value: unknown, indent: string): Generator<string> {
  const inner = `${indent}  `;
  if (isListing(value)) {
    for (let i = 0; i < value.length; i += ITEMS_PER_PIECE) {
      const items = value.slice(i, i + ITEMS_PER_PIECE).map((item) => JSON.stringify(item));
      yield `${i > 0 ? ',' : '['}\n${inner}${items.join(`,\n${inner}`)}`;
    }
    yield value.length > 0 ? `\n${indent}]` : '[]';
  } else if (typeof value === 'object' && value !== null && Object.values(value).some(isDefined)) {
    const fields = Object.entries(value).filter(([, field]) => isDefined(field));
    for (const [i, [name, field]] of fields.entries()) {
      yield `${i > 0 ? ',' : '{'}\n${inner}${JSON.stringify(name)}: `;
      yield* jsonPieces(field, inner);
    }
    yield `\n${indent}}`;
  } else {
    yield JSON.stringify(value);
  }
  if (indent === '') yield '\n';
}

function isListing(value: unknown): value is Listing<unknown> {
  return Array.isArray(value) || value instanceof LazyList;
}

function isDefined(value: unknown): boolean {
  return value !== undefined;
}

const CHUNK = 2 ** 16;
let closed = false;

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early. That is no fault, and leaves the exit code as it would be.
  if (!closed && error.code !== 'EPIPE') {
    complain(`The output could not be written (${error.code}).`);
    process.exitCode = 2;
  }
  closed = true;
});

/** Writes text as it is, no faster than it is read. */
export async function write(pieces: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK) continue;
    if (closed) return;
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain').catch(() => {});
    chunk = '';
  }
  if (!closed) process.stdout.write(chunk);
}
