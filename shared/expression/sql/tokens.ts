import type { BadInput, TextRange } from '../../base/problem';
import { list, quote, shorten } from '../../base/words';
import { refusalAt } from './syntax';
import { RESERVED } from './words';

export interface Token extends TextRange {
  /** A `name` is in backticks. A `hint` is a comment that starts with a plus. */
  kind: 'word' | 'name' | 'number' | 'text' | 'sign' | 'hint' | 'end';
  /** Without its quotes. */
  text: string;
  /** What `sees` compares: a word in upper case, or a sign. */
  key: string;
}

/** Keeps every walk over a syntax tree far from the end of the stack. */
export const MAX_NESTING = 100;

const SPACE = /[\s\u200b]+|(?:--|\/\/)[^\r\n]*/y;
const CHARACTER_SET = /(?:N|U&|_UTF-?(?:8|16(?:LE|BE)?))(?=')/iy;
const SIMPLE = [
  ['number', /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy],
  ['word', /[\p{L}_$][\p{L}\p{M}\d_$]*/uy],
  ['sign', /<>|!=|<=|>=|=>|\|\||[-+*/%=<>(),.;[\]{}|?^:]/y],
] as const;

const STRANGERS: Readonly<Record<string, string>> = {
  '"': "Flink SQL has no double quotes. Write text as 'text', and a name as `name`.",
  '#': 'A comment starts with --.',
  '&': 'Write AND.',
  '!': 'Write NOT.',
};

function endOf(pattern: RegExp, source: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : at;
}

/** A quote inside is doubled. */
function quoted(source: string, from: number): Token {
  const mark = source[from]!;
  let close = source.indexOf(mark, from + 1);
  while (close >= 0 && source[close + 1] === mark) close = source.indexOf(mark, close + 2);
  if (close < 0) throw refusalAt({ from, to: from + 1 }, `This ${mark} is never closed.`);
  const text = source.slice(from + 1, close).replaceAll(mark + mark, mark);
  return { kind: mark === '`' ? 'name' : 'text', text, key: '', from, to: close + 1 };
}

/** Text after a sign of its character set, as in `N'café'`, `_UTF8'café'` and `U&'caf\00e9'`. */
function prefixed(source: string, from: number): Token | undefined {
  const opening = endOf(CHARACTER_SET, source, from);
  if (opening === from) return undefined;
  const token = { ...quoted(source, opening), from };
  if (source[opening - 1] !== '&') return token;
  const unescaped = (_: string, code?: string): string =>
    code ? String.fromCharCode(parseInt(code, 16)) : '\\';
  return { ...token, text: token.text.replace(/\\(?:\\|([\da-f]{4}))/gi, unescaped) };
}

function simple(source: string, from: number): Token {
  for (const [kind, pattern] of SIMPLE) {
    const to = endOf(pattern, source, from);
    const text = source.slice(from, to);
    if (to > from) return { kind, text, key: kind === 'number' ? '' : text.toUpperCase(), from, to };
  }
  const character = String.fromCodePoint(source.codePointAt(from)!);
  const cause = /[‘’“”]/.test(character)
    ? "This is a typographic quote. Write a plain ' instead."
    : (STRANGERS[character] ?? `${quote(character)} has no meaning in SQL.`);
  throw refusalAt({ from, to: from + character.length }, cause);
}

/** The tokens in a stretch of SQL, without its comments. */
export function tokenize(source: string, { from, to }: TextRange = { from: 0, to: source.length }): Token[] {
  const tokens: Token[] = [];
  for (let at = from; at < to;) {
    const blank = endOf(SPACE, source, at);
    if (blank > at) at = blank;
    else if (source.startsWith('/*', at)) {
      const close = source.indexOf('*/', at + 2);
      if (close < 0) throw refusalAt({ from: at, to: at + 2 }, 'This comment is never closed with */.');
      if (source[at + 2] === '+') tokens.push({ kind: 'hint', text: '', key: '', from: at, to: close + 2 });
      at = close + 2;
    } else {
      const isQuote = source[at] === "'" || source[at] === '`';
      const token = isQuote ? quoted(source, at) : (prefixed(source, at) ?? simple(source, at));
      tokens.push(token);
      at = token.to;
    }
  }
  return tokens;
}

export function isName(token: Token): boolean {
  return token.kind === 'name' || (token.kind === 'word' && !RESERVED.has(token.key));
}

/** A parser's place in the tokens. */
export class Tokens {
  private readonly all: Token[];
  private readonly end: Token;
  private index = 0;
  private depth = 0;

  constructor(
    readonly source: string,
    range?: TextRange,
  ) {
    this.all = tokenize(source, range);
    const at = this.all.at(-1)?.to ?? range?.from ?? 0;
    this.end = { kind: 'end', text: '', key: '', from: at, to: at };
  }

  peek(ahead = 0): Token {
    return this.all[this.index + ahead] ?? this.end;
  }

  next(): Token {
    return this.all[this.index++] ?? this.end;
  }

  /** From a token or a part to the last token taken. */
  since({ from }: TextRange): TextRange {
    return { from, to: this.peek(-1).to };
  }

  /** Whether these words or signs come next, in this order. */
  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  /** Takes them if they do. */
  take(...keys: string[]): boolean {
    const seen = this.sees(...keys);
    if (seen) this.index += keys.length;
    return seen;
  }

  /** Takes one of several, if it comes next. */
  takeAny<Key extends string>(...keys: Key[]): Key | undefined {
    return keys.find((key) => this.take(key));
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.take(key)) throw this.unexpected(/^\w/.test(key) ? key : quote(key));
  }

  expectAny<Key extends string>(...keys: Key[]): Key {
    const taken = this.takeAny(...keys);
    if (taken === undefined) throw this.unexpected(list(keys, 'or'));
    return taken;
  }

  /** `what` is such as "the name of a column". */
  name(what: string): Token {
    if (isName(this.peek())) return this.next();
    throw this.peek().kind === 'word' ? this.reserved() : this.unexpected(what);
  }

  text(what: string): Token {
    if (this.peek().kind === 'text') return this.next();
    throw this.unexpected(`${what} in single quotes`);
  }

  /** Text in quotes, with any that carries it on from the next lines. */
  continuedText(): string {
    let { text } = this.next();
    while (
      this.peek().kind === 'text' &&
      this.source.slice(this.peek(-1).to, this.peek().from).includes('\n')
    )
      text += this.next().text;
    return text;
  }

  integer(what: string): number {
    if (this.peek().kind === 'number' && /^\d+$/.test(this.peek().text)) return Number(this.next().text);
    throw this.unexpected(what);
  }

  /** One or more, with commas between. */
  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.take(',')) {
      if (this.sees(')') || this.sees('FROM')) throw refusalAt(this.peek(-1), 'This comma is one too many.');
      items.push(item());
    }
    return items;
  }

  inBrackets<Inner>(inner: () => Inner): Inner {
    this.expect('(');
    const parsed = this.nested(inner);
    this.expect(')');
    return parsed;
  }

  nested<Inner>(inner: () => Inner): Inner {
    if (++this.depth > MAX_NESTING) throw refusalAt(this.peek(), `This nests more than ${MAX_NESTING} deep.`);
    const parsed = inner();
    this.depth--;
    return parsed;
  }

  unexpected(expected: string): BadInput {
    const token = this.peek();
    // Text is never repeated, since it may be a secret.
    const found = token.kind === 'text' ? 'text in quotes' : shorten(this.source.slice(token.from, token.to));
    return token.kind === 'end'
      ? refusalAt(this.peek(-1), `The SQL ends too early: ${expected} must follow this.`)
      : refusalAt(
          token,
          `Expected ${expected} here, but found ${token.kind === 'sign' ? quote(found) : found}.`,
        );
  }

  reserved(): BadInput {
    const { text } = this.peek();
    return refusalAt(this.peek(), `${text} is a reserved word in Flink SQL. As a name, write \`${text}\`.`);
  }
}
