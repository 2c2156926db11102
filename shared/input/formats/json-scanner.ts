import { losesDigits } from '../../base/long-numbers';
import type { Value } from '../../base/values';
import { LIMITS } from '../limits';
import { BOOLEAN, NULL, NUMBER, OBJECT, TEXT, type Column } from '../table/column';
import { decode, Literal } from '../table/text';
import { QUOTE, SPACE, type ByteStream } from './byte-stream';
import { BACKSLASH, CLOSE, CLOSE_LIST, COLON, COMMA, OPEN, OPEN_LIST, parseJson } from './json-text';
import { fourDigits, MINUS, POINT, POWERS_OF_TEN, ZERO } from './numbers';

const LETTER_E = 101;
const WORDS = [null, false, true].map((value) => ({ value, literal: Literal.of(String(value)) }));
/** A cell whose `parsed` value is set as any other is. */
const PARSED = -1;
/** What a method gives in place of a position where it is not sure. */
export const UNSURE = -1;
/** A field remembers this many ways to go on from it. */
const MOST_STEPS = 8;

/** What lies between one value and the next, in JSON and in JSON within a string. */
const [BETWEEN, ESCAPED_BETWEEN] = [/^ *([{,]) *"([^"\\]*)" *:$/, /^ *([{,]) *\\"([^"\\]*)\\" *:$/];
/** It may have a fraction that is too long, or an escape that stands for a digit, a quote or a bracket. */
const UNSURE_LIST = /\d{9}\.|\\u00[2357]/;
const NUMBER_TEXT = /^-?(0|[1-9]\d*)(?:\.(\d+))?([eE][-+]?\d+)?$/;

interface Step {
  literal: Literal;
  field: Field;
}

/** A place in the objects of a file, and the cell that the latest of them had there. */
export class Field {
  /** The scan that last met it. */
  met = 0;
  kind = NULL;
  number = NaN;
  start = 0;
  end = 0;
  parsed: Value = null;
  readonly fields = new Map<string, Field>();
  /** The ways in which it has been seen to open, and to be followed. */
  readonly firsts: Step[] = [];
  readonly nexts: Step[] = [];
  /** For a field whose value may be JSON within a string: the place of that. */
  within: Field | undefined = undefined;

  constructor(
    /** Undefined if its value is not kept. */
    readonly column: Column | undefined,
    /** Makes the field of a name, unless a row with that name is for `JSON.parse`. */
    readonly find = (name: string): Field | undefined => fieldFor(column, name),
  ) {}
}

export function fieldFor(parent: Column | undefined, name: string): Field | undefined {
  const column = parent?.children.get(name);
  return parent && !column ? undefined : new Field(column);
}

/**
 * Finds the cells of an object on one line, without making an object or strings of it. It expects each name
 * where it was before, and gives up on whatever is unusual: a new field, a name twice, a fault.
 */
export class JsonScanner {
  /** Counts the scans. */
  scan = 0;
  /** How many of `found` the object has. */
  cells = 0;
  private readonly found: Field[] = [];
  /** For how many more fields. Those that are not kept may be without number. */
  private room = 2 * LIMITS.fields;

  constructor(private readonly stream: ByteStream) {}

  /** Gives where the object at `start` ends. A line end must follow somewhere in the window. */
  read(root: Field, start: number): number {
    this.scan++;
    this.cells = 0;
    return this.object(root, start, 0, 1);
  }

  write(row: number): void {
    for (let cell = 0; cell < this.cells; cell++) {
      const field = this.found[cell]!;
      const { kind } = field;
      const column = field.column!;
      if (kind === PARSED) column.set(row, field.parsed);
      else if (kind === TEXT)
        column.put(row, TEXT, column.texts.addBytes(this.stream.view, field.start, field.end));
      else column.put(row, kind, field.number);
      if (kind !== OBJECT) column.isLeaf = true;
    }
  }

  holds(field: Field, text: Literal): boolean {
    const { met, kind, start, end } = field;
    return (
      met === this.scan && kind === TEXT && end - start === text.length && text.isAt(this.stream.view, start)
    );
  }

  /** `escaped` is 1 within a string, where a backslash stands before each quote. */
  private object(parent: Field, start: number, escaped: number, depth: number): number {
    const { scan, found } = this;
    const { bytes, view } = this.stream;
    if (depth >= LIMITS.nesting) return UNSURE;
    if (bytes[start + 1] === CLOSE) return start + 2;
    let at = start;
    let steps = parent.firsts;
    do {
      let step: Step | undefined;
      for (let i = 0; i < steps.length && !step; i++) if (steps[i]!.literal.isAt(view, at)) step = steps[i];
      step ??= this.newStep(parent, steps, at, escaped);
      if (!step || step.field.met === scan) return UNSURE;
      const { field } = step;
      field.met = scan;
      at += step.literal.length;
      while (bytes[at] === SPACE) at++;
      const byte = bytes[at]!;
      if (field.within) at = this.held(field, at);
      else if (byte === (escaped ? BACKSLASH : QUOTE)) at = this.text(field, at, escaped, depth);
      else if (byte === OPEN) {
        field.kind = OBJECT;
        field.number = 0;
        at = this.object(field, at, escaped, depth + 1);
      } else if (byte === OPEN_LIST) at = this.parse(field, at, escaped, depth);
      else at = byte < OPEN_LIST ? this.number(field, at) : this.word(field, at);
      if (at === UNSURE) return UNSURE;
      // Most rows have the fields of the one before, and to compare is cheaper than to store.
      if (field.column && found[this.cells++] !== field) found[this.cells - 1] = field;
      while (bytes[at] === SPACE) at++;
      steps = field.nexts;
    } while (bytes[at] !== CLOSE);
    return at + 1;
  }

  private newStep(parent: Field, steps: Step[], start: number, escaped: number): Step | undefined {
    const { bytes } = this.stream;
    let end = start;
    for (let quotes = 0; quotes < 2 || bytes[end - 1] !== COLON; end++) {
      if (bytes[end]! < SPACE) return undefined;
      if (bytes[end] === QUOTE) quotes++;
    }
    const [, opener, name] = (escaped ? ESCAPED_BETWEEN : BETWEEN).exec(decode(bytes, start, end)) ?? [];
    if (name === undefined || (opener === '{') !== (steps === parent.firsts)) return undefined;
    const field = parent.fields.get(name) ?? (this.room > 0 && parent.find(name));
    if (!field) return undefined;
    if (!parent.fields.has(name)) this.room--;
    parent.fields.set(name, field);
    const step = { literal: new Literal(bytes.slice(start, end)), field };
    if (steps.unshift(step) > MOST_STEPS) steps.pop();
    return step;
  }

  /** An object, as it is or within a string. */
  private held(field: Field, start: number): number {
    const { bytes } = this.stream;
    if (bytes[start] === OPEN) return this.object(field, start, 0, 1);
    if (bytes[start] !== QUOTE || bytes[start + 1] !== OPEN) return UNSURE;
    const end = this.object(field.within!, start + 1, 1, 1);
    return end !== UNSURE && bytes[end] === QUOTE ? end + 1 : UNSURE;
  }

  private text(field: Field, quote: number, escaped: number, depth: number): number {
    const { bytes } = this.stream;
    if (bytes[quote + escaped] !== QUOTE) return UNSURE;
    const start = quote + escaped + 1;
    const end = plainEnd(this.stream.view, start);
    if (bytes[end] !== (escaped ? BACKSLASH : QUOTE) || bytes[end + escaped] !== QUOTE)
      return this.parse(field, quote, escaped, depth);
    field.kind = TEXT;
    field.start = start;
    field.end = end;
    return end + escaped + 1;
  }

  private number(field: Field, start: number): number {
    const { bytes } = this.stream;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let end = first;
    let value = 0;
    let point = 0;
    for (let four; (four = fourDigits(this.stream.view, end)) >= 0; end += 4) value = value * 10_000 + four;
    for (; ; end++) {
      const digit = bytes[end]! - ZERO;
      if (digit >= 0 && digit <= 9) value = value * 10 + digit;
      else if (digit === POINT - ZERO && point === 0) point = end;
      else break;
    }
    const whole = (point || end) - first;
    if (whole === 0 || point === end - 1 || (whole > 1 && bytes[first] === ZERO)) return UNSURE;
    if (end - first > 15 || (bytes[end]! | 0x20) === LETTER_E) return this.longNumber(field, start);
    if (point > 0) value /= POWERS_OF_TEN[end - point - 1]!;
    field.kind = NUMBER;
    field.number = first > start ? -value : value;
    return end;
  }

  private longNumber(field: Field, start: number): number {
    const { bytes } = this.stream;
    let end = start;
    while (bytes[end]! > SPACE && bytes[end] !== COMMA && bytes[end] !== CLOSE) end++;
    const [text, whole, fraction, exponent] = NUMBER_TEXT.exec(decode(bytes, start, end)) ?? [];
    if (text === undefined) return UNSURE;
    const isText = !exponent && losesDigits(whole!, fraction);
    // Whether such a fraction keeps its digits depends on the rest of the row.
    if (isText && fraction) return UNSURE;
    field.kind = PARSED;
    field.parsed = isText ? text : Number(text);
    return end;
  }

  private word(field: Field, start: number): number {
    for (const { value, literal } of WORDS) {
      if (!literal.isAt(this.stream.view, start)) continue;
      field.kind = value === null ? NULL : BOOLEAN;
      field.number = Number(value);
      return start + literal.length;
    }
    return UNSURE;
  }

  /** A list, or a text with an escape or beyond ASCII. */
  private parse(field: Field, start: number, escaped: number, depth: number): number {
    const { bytes } = this.stream;
    let [end, open, isInText, isEscape] = [start, 0, false, false];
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
}

/** The first quote, backslash, control character or byte beyond ASCII. Each sets the top bit of its place among four. */
function plainEnd(view: DataView, start: number): number {
  for (let at = start; ; at += 4) {
    const word = view.getInt32(at, true);
    const marks =
      (((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020) | word) &
      0x80808080;
    if (marks !== 0) return at + 3 - (Math.clz32(marks & ~(marks - 1)) >> 3);
  }
}
