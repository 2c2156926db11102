import { firstIndex } from '../base/search';

type Numbers = Int32Array | Float64Array | Uint16Array;

/** A column as readers have it. */
export type ReadonlyColumn = Readonly<Pick<Column, 'length' | 'at' | 'view' | 'indexesOf' | 'countUpTo'>>;

/** A log as readers have it: its columns, and the members that are named. */
export type Readable<Log, Members extends keyof Log = never> = Readonly<Pick<Log, Members>> & {
  readonly [Name in keyof Log as Log[Name] extends Column ? Name : never]: ReadonlyColumn;
};

const SMALLEST = 16;

/** A typed array that grows. */
export class Column {
  length = 0;
  protected values: Numbers;

  constructor(private readonly Kind: new (length: number) => Numbers) {
    this.values = new Kind(SMALLEST);
  }

  get bytes(): number {
    return this.length * this.values.BYTES_PER_ELEMENT;
  }

  /** Gives the new value's index. */
  push(value: number): number {
    if (this.length === this.values.length) this.reserve(this.length * 2);
    this.values[this.length] = value;
    return this.length++;
  }

  pushAll(source: Numbers, from: number, to: number): void {
    const offset = this.length - from;
    this.skip(to - from);
    const { values } = this;
    for (let index = from; index < to; index++) values[offset + index] = source[index]!;
  }

  /** Pushes `first`, `first + step` and so on. */
  pushSeries(first: number, step: number, count: number): void {
    const offset = this.length;
    this.skip(count);
    if (first === 0 && step === 0) return;
    const { values } = this;
    for (let index = 0; index < count; index++) values[offset + index] = first + step * index;
  }

  /** As pushing zeros, but it touches no memory. */
  skip(count = 1): void {
    if (this.length + count > this.values.length) this.reserve(2 * this.length + count);
    this.length += count;
  }

  /** Room that is never written costs no memory, so reserving generously saves copying for free. */
  reserve(capacity: number): void {
    if (capacity <= this.values.length) return;
    const grown = new this.Kind(capacity);
    grown.set(this.values.subarray(0, this.length));
    this.values = grown;
  }

  /** Becomes a copy of another of its kind. */
  copy({ values, length }: Column): void {
    this.values = new this.Kind(values.length);
    this.values.set(values.subarray(0, length));
    this.length = length;
  }

  at(index: number): number {
    return this.values[index]!;
  }

  set(index: number, value: number): void {
    this.values[index] = value;
  }

  view(): Numbers {
    return this.values.subarray(0, this.length);
  }

  /** The indexes at which it holds a value, in a column that never decreases. */
  indexesOf(value: number): number[] {
    const first = this.countUpTo(value - 1);
    return Array.from({ length: this.countUpTo(value) - first }, (_, offset) => first + offset);
  }

  /** How many values are at most `limit`, in a column that never decreases. */
  countUpTo(limit: number): number {
    return firstIndex(0, this.length, (index) => this.at(index) > limit);
  }
}

// The two most used kinds repeat `push` and `at`, so that each copy is compiled for one kind of array.

class Ints extends Column {
  override push(value: number): number {
    if (this.length === this.values.length) this.reserve(this.length * 2);
    this.values[this.length] = value;
    return this.length++;
  }

  override at(index: number): number {
    return this.values[index]!;
  }
}

class Times extends Column {
  override push(value: number): number {
    if (this.length === this.values.length) this.reserve(this.length * 2);
    this.values[this.length] = value;
    return this.length++;
  }

  override at(index: number): number {
    return this.values[index]!;
  }
}

/** A column whose `values` do not hold a place for each value, so that all must go through `push`. */
export abstract class Compact extends Column {
  override pushAll(source: Numbers, from: number, to: number): void {
    for (let index = from; index < to; index++) this.push(source[index]!);
  }

  override pushSeries(first: number, step: number, count: number): void {
    for (let index = 0; index < count; index++) this.push(first + step * index);
  }
}

/** For one that is mostly zeros, and often nothing else. Until another value comes, it takes no room. */
class Sparse extends Compact {
  override push(value: number): number {
    if (value !== 0) this.set(this.length, value);
    return this.length++;
  }

  override skip(count = 1): void {
    this.length += count;
  }

  override reserve(capacity: number): void {
    if (this.values.length > SMALLEST) super.reserve(capacity);
  }

  override at(index: number): number {
    return index < this.values.length || index >= this.length ? this.values[index]! : 0;
  }

  override set(index: number, value: number): void {
    if (index >= this.values.length) super.reserve(2 * index);
    this.values[index] = value;
  }

  override view(): Numbers {
    super.reserve(this.length);
    return super.view();
  }
}

/** Holds one value over and over, in no memory. */
class Constant extends Column {
  constructor(private readonly value: number) {
    super(Int32Array);
  }

  override get bytes(): number {
    return 0;
  }

  override push(): number {
    return this.length++;
  }

  override pushAll(_source: Numbers, from: number, to: number): void {
    this.length += to - from;
  }

  override pushSeries(_first: number, _step: number, count: number): void {
    this.length += count;
  }

  override skip(count = 1): void {
    this.length += count;
  }

  override reserve(): void {}

  override at(): number {
    return this.value;
  }

  override view(): Numbers {
    return new Int32Array(this.length).fill(this.value);
  }
}

export class NotRecorded extends Error {}

/** Counts what is pushed, and keeps none of it. */
class Counted extends Constant {
  override set(): void {}

  override at(): never {
    throw new NotRecorded('This run did not record that.');
  }

  override view(): never {
    return this.at();
  }

  override countUpTo(): never {
    return this.at();
  }
}

export const constant = (value: number): Column => new Constant(value);
export const ints = (): Column => new Ints(Int32Array);
export const times = (): Column => new Times(Float64Array);
export const codes = (): Column => new Column(Uint16Array);
export const rareCodes = (): Column => new Sparse(Uint16Array);

/** Makes the columns of a log. */
export type Columns = Record<'ints' | 'times' | 'codes' | 'rareCodes', () => Column>;

const counted = (): Column => new Counted(0);

export const KEPT: Columns = { ints, times, codes, rareCodes };
export const COUNTED: Columns = { ints: counted, times: counted, codes: counted, rareCodes: counted };

/** The columns of a log, however deep they lie in it. */
export function columnsIn(log: object, found = new Set<Column>()): Set<Column> {
  if (log instanceof Column) return found.add(log);
  for (const part of Object.values(log))
    if (typeof part === 'object' && part) columnsIn(part as object, found);
  return found;
}
