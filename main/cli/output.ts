import { once } from 'node:events';
import { BadInput, type Problem } from '../../shared/base/problem';

/** Control characters drive a terminal, and direction overrides reorder what it shows. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const escaped = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** GitHub's runner obeys `##[name]` anywhere in a line. In JSON, the escape stands for the same text. */
const withoutInnerCommands = (text: string): string => text.replace(/##\[(?=[a-z])/gi, `##${escaped('[')}`);

/** Text that a terminal shows on one line, and does not obey. */
export function printable(text: string): string {
  return withoutInnerCommands(text.replace(UNPRINTABLE, escaped));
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
  return write(Array.from(lines, printedLine));
}

/** Prints JSON with an item of a list on each line, in pieces, since it may not fit in one string. */
export function printJson(value: unknown): Promise<void> {
  return write(jsonText(value));
}

/** What `printJson` prints. */
export function* jsonText(value: unknown): Generator<string> {
  for (const piece of jsonPieces(value, '')) yield withoutInnerCommands(piece);
}

const ITEMS_PER_PIECE = 256;

function* jsonPieces(value: unknown, indent: string): Generator<string> {
  const inner = `${indent}  `;
  if (Array.isArray(value) && value.length > 0) {
    for (let i = 0; i < value.length; i += ITEMS_PER_PIECE) {
      const items = value.slice(i, i + ITEMS_PER_PIECE).map((item) => JSON.stringify(item));
      yield `${i > 0 ? ',' : '['}\n${inner}${items.join(`,\n${inner}`)}`;
    }
    yield `\n${indent}]`;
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
