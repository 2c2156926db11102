import { isRow, setField, type Row, type Value } from '../../base/values';
import { grown } from './grow';
import { TextPool, type SharedTexts } from './text-pool';

// What a cell holds. A cell that was never set is absent.
export const ABSENT = 0;
export const NULL = 1;
export const NUMBER = 2;
export const TEXT = 3;
/** A number in a column that turned out to be text. */
export const DIGITS = 4;
export const BOOLEAN = 5;
/** Kept as JSON text. */
const LIST = 6;
/** Its fields are in the column's children. */
export const OBJECT = 7;

export interface SharedColumn extends Pick<Column, 'kinds' | 'values' | 'isLeaf'> {
  texts: SharedTexts;
  children: [name: string, column: SharedColumn][];
  rest: SharedColumn | undefined;
  spellings: Uint32Array | undefined;
}

/** One field of every row, in typed arrays. */
export class Column {
  kinds = new Uint8Array(0);
  /** A number, or an id in `texts`. */
  values = new Float64Array(0);
  readonly children = new Map<string, Column>();
  /** Whether some row has something other than an object here. */
  isLeaf = false;
  /** By row, as JSON text, those of an object's fields that have no column among its children. */
  rest: Column | undefined = undefined;
  /** For cells whose text was read as a number or as null: 1 more than its id in `texts`. */
  private spellings: Uint32Array | undefined = undefined;

  constructor(readonly texts = new TextPool()) {}

  static from({ texts, children, rest, ...arrays }: SharedColumn): Column {
    const column: Column = Object.assign(new Column(TextPool.from(texts)), arrays);
    for (const [name, child] of children) column.children.set(name, Column.from(child));
    column.rest = rest && Column.from(rest);
    return column;
  }

  share(): SharedColumn {
    const { kinds, values, isLeaf, spellings } = this;
    const children: SharedColumn['children'] = [...this.children].map(([name, child]) => [
      name,
      child.share(),
    ]);
    return {
      kinds,
      values,
      isLeaf,
      spellings,
      children,
      texts: this.texts.share(),
      rest: this.rest?.share(),
    };
  }

  reserve(rows: number): void {
    if (rows <= this.kinds.length) return;
    this.kinds = grown(this.kinds, rows);
    this.values = grown(this.values, rows);
  }

  put(row: number, kind: number, value: number): void {
    if (row >= this.kinds.length) this.reserve(row * 2 + 64);
    this.kinds[row] = kind;
    // Memory that is never written to costs nothing.
    if (kind !== OBJECT) this.values[row] = value;
  }

  /** An object's fields are for the caller to set, in `children`. */
  set(row: number, value: Value): void {
    if (isRow(value)) return this.put(row, OBJECT, 0);
    this.isLeaf = true;
    if (typeof value === 'string') this.put(row, TEXT, this.texts.add(value));
    else if (typeof value === 'number') this.put(row, Number.isFinite(value) ? NUMBER : NULL, value);
    else if (typeof value === 'boolean') this.put(row, BOOLEAN, Number(value));
    else if (value === null) this.put(row, NULL, 0);
    else this.put(row, LIST, this.texts.add(JSON.stringify(value)));
  }

  setRest(row: number, fields: Row): void {
    (this.rest ??= new Column()).set(row, JSON.stringify(fields));
  }

  /** Undefined if a row has no rest, or if its text lacks `wanted`, which saves parsing it. */
  restIn(row: number, wanted = ''): Row | undefined {
    const text = this.rest?.get(row) as string | null | undefined;
    return text?.includes(wanted) ? (JSON.parse(text) as Row) : undefined;
  }

  /** The first row that holds a text of the pool, or -1. */
  firstWithText(id: number): number {
    return this.values.findIndex((value, row) => value === id && this.kinds[row] === TEXT);
  }

  /** Notes the text that a cell had, before it is given another kind of value. */
  keepSpelling(row: number, text: number): void {
    (this.spellings ??= grown(new Uint32Array(0), this.kinds.length))[row] = text + 1;
  }

  /** Like `get`, but the text of a cell that has kept its spelling. */
  spelled(row: number): Value {
    const spelling = this.spellings?.[row];
    return spelling ? this.texts.get(spelling - 1) : this.get(row);
  }

  has(row: number): boolean {
    return (this.kinds[row] ?? ABSENT) !== ABSENT;
  }

  get(row: number): Value {
    const kind = this.kinds[row];
    if (kind === NUMBER) return this.values[row]!;
    if (kind === TEXT) return this.texts.get(this.values[row]!);
    if (kind === DIGITS) return String(this.values[row]);
    if (kind === BOOLEAN) return this.values[row] === 1;
    if (kind === LIST) return JSON.parse(this.texts.get(this.values[row]!)) as Value;
    return kind === OBJECT ? this.object(row) : null;
  }

  object(row: number): Row {
    const object: Record<string, Value> = {};
    for (const [name, child] of this.children) {
      if (child.has(row)) setField(object, name, child.get(row));
    }
    return this.rest ? { ...object, ...this.restIn(row) } : object;
  }

  /** Whether it has no other value but null. */
  holdsObjects(): boolean {
    return !this.isLeaf || this.kinds.every((kind) => kind <= NULL || kind === OBJECT);
  }

  /** The first `rows` values, if all are numbers. */
  numbers(rows: number): Float64Array | undefined {
    const { kinds } = this;
    for (let row = 0; row < rows; row++) if (kinds[row] !== NUMBER) return undefined;
    return this.values.subarray(0, rows);
  }
}

export function* descendants(
  parent: Column,
  prefix = '',
  depth = 0,
): Generator<{ path: string; column: Column; depth: number }> {
  for (const [name, column] of parent.children) {
    yield { path: prefix + name, column, depth };
    yield* descendants(column, `${prefix}${name}.`, depth + 1);
  }
}
