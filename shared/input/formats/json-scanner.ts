import { LIMITS } from '../limits';
import { OBJECT, TEXT } from '../table/column';
import { decode } from '../table/text';
import { QUOTE, SPACE, type ByteStream } from './byte-stream';
import { PARSED, type Field } from './json-field';
import { CLOSE, COLON, OPEN, OPEN_LIST } from './json-text';
import { scanList, scanScalar, UNSURE } from './json-values';
import { Literal } from './literal';

/** What lies between one value and the next, in JSON and in JSON within a string. */
const [BETWEEN, ESCAPED_BETWEEN] = [/^([{,]) *"([^"\\]*)" *:$/, /^([{,]) *\\"([^"\\]*)\\" *:$/];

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
  /** For how many more steps. The fields that are not kept may be without number. */
  private room = 4 * LIMITS.fields;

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

  private object(parent: Field, start: number, escaped: number, depth: number): number {
    const { scan, found } = this;
    const { bytes, view } = this.stream;
    const { steps } = parent;
    if (depth >= LIMITS.nesting) return UNSURE;
    if (bytes[start + 1] === CLOSE) return start + 2;
    let at = start;
    let previous: Field | undefined;
    do {
      let index = previous ? previous.next : parent.first;
      let step = steps[index];
      if (!step || step.isFirst !== !previous || !step.literal.isAt(view, at)) {
        index = this.findStep(parent, index, !previous, at, escaped);
        if (index === UNSURE) return UNSURE;
        step = steps[index]!;
        if (previous) previous.next = index;
        else parent.first = index;
      }
      const { field } = step;
      if (field.met === scan) return UNSURE;
      field.met = scan;
      at += step.literal.length;
      while (bytes[at] === SPACE) at++;
      const byte = bytes[at]!;
      if (field.within) at = this.held(field, at);
      else if (byte === OPEN) {
        field.kind = OBJECT;
        at = this.object(field, at, escaped, depth + 1);
      } else if (byte === OPEN_LIST) at = scanList(this.stream, field, at, escaped, depth);
      else at = scanScalar(this.stream, field, at, escaped);
      if (at === UNSURE) return UNSURE;
      // Most rows have the fields of the one before, and to compare is cheaper than to store.
      if (field.column && found[this.cells++] !== field) found[this.cells - 1] = field;
      while (bytes[at] === SPACE) at++;
      previous = field;
    } while (bytes[at] !== CLOSE);
    return at + 1;
  }

  /** Its index, among the known or as a new one. One that follows a missing field lies soon after the `expected`. */
  private findStep(
    parent: Field,
    expected: number,
    isFirst: boolean,
    start: number,
    escaped: number,
  ): number {
    const { bytes, view } = this.stream;
    const { steps, fields } = parent;
    for (let tried = 1; tried < steps.length; tried++) {
      const index = (expected + tried) % steps.length;
      if (steps[index]!.isFirst === isFirst && steps[index]!.literal.isAt(view, start)) return index;
    }
    let end = start;
    for (let quotes = 0; quotes < 2 || bytes[end - 1] !== COLON; end++) {
      if (bytes[end]! < SPACE) return UNSURE;
      if (bytes[end] === QUOTE) quotes++;
    }
    const [, opener, name] = (escaped ? ESCAPED_BETWEEN : BETWEEN).exec(decode(bytes, start, end)) ?? [];
    if (name === undefined || (opener === '{') !== isFirst || this.room === 0) return UNSURE;
    const field = fields.get(name) ?? parent.find(name);
    if (!field) return UNSURE;
    this.room--;
    fields.set(name, field);
    return steps.push({ literal: new Literal(bytes.slice(start, end)), isFirst, field }) - 1;
  }

  /** An object, as it is or within a string. */
  private held(field: Field, start: number): number {
    const { bytes } = this.stream;
    if (bytes[start] === OPEN) return this.object(field, start, 0, 1);
    if (bytes[start] !== QUOTE || bytes[start + 1] !== OPEN) return UNSURE;
    const end = this.object(field.within!, start + 1, 1, 1);
    return end !== UNSURE && bytes[end] === QUOTE ? end + 1 : UNSURE;
  }
}
