import { memo } from '../base/memo';
import { isRow, readField, type Row, type Value } from '../base/values';
import type { Events } from '../input/events';
import { codes, ints, times } from './column';

export const NO_RECORD = -1;

export const TIMINGS = ['early', 'on-time', 'late'] as const;
export type Timing = (typeof TIMINGS)[number];

export interface Pane {
  timing: Timing;
  index: number;
  retraction: boolean;
}

export type FieldReader = (record: number) => Value;

/** A source's rows. Its table row `r` is record `first + r`. */
export interface SourceRecords {
  node: number;
  first: number;
  events: Events;
}

/** What the records made in one way at one node have in common. */
export interface Shape {
  node: number;
  /** The fields that they add to their parent's, or `pair` for `{ left, right }`. */
  fields: readonly string[] | 'pair';
}

const NO_PANE = -1;

const blankOf = memo((fields: readonly string[]): Row =>
  Object.fromEntries(fields.map((field) => [field, null])),
);

/**
 * Every record of a run, by number: the sources' rows first, then those that nodes made.
 * A made record stores only what it adds to its parents, which is also its lineage.
 */
export class Records {
  readonly sources: SourceRecords[] = [];
  private readonly sourceRows: number;
  /** Those of the first source, whose rows are most runs' only ones. */
  private readonly firstTimes: Float64Array;
  private readonly shapes: Shape[] = [];
  private readonly made = {
    shape: codes(),
    time: times(),
    /** The record it extends, or a pair's left side. */
    parent: ints(),
    /** Where its fields start in `values`, or a pair's right side. */
    rest: ints(),
    /** Index, timing and retraction, packed. */
    pane: ints(),
  };
  private readonly values: Value[] = [];
  private readonly readers = new Map<string, FieldReader>();

  constructor(sources: ReadonlyMap<number, Events>) {
    let first = 0;
    for (const [node, events] of sources) {
      this.sources.push({ node, first, events });
      first += events.table.length;
    }
    this.sourceRows = first;
    this.firstTimes = this.sources[0]?.events.eventTimes ?? new Float64Array();
  }

  get count(): number {
    return this.sourceRows + this.made.shape.length;
  }

  get bytes(): number {
    return this.made.shape.length * 22 + this.values.length * 16;
  }

  shape(node: number, fields: Shape['fields']): number {
    const known = this.shapes.findIndex(
      (shape) => shape.node === node && JSON.stringify(shape.fields) === JSON.stringify(fields),
    );
    return known >= 0 ? known : this.shapes.push({ node, fields }) - 1;
  }

  makePane(shape: number, values: readonly Value[], time: number, timing: Timing, index: number): number {
    return this.make(shape, time, NO_RECORD, this.store(values), index * 8 + TIMINGS.indexOf(timing) * 2);
  }

  /** A record that an earlier job made, and left in its savepoint. */
  restore(row: Row, time: number): number {
    return this.make(
      this.shape(this.sources[0]!.node, Object.keys(row)),
      time,
      NO_RECORD,
      this.store(Object.values(row)),
      NO_PANE,
    );
  }

  /** `shape` has no fields: a retraction repeats its pane. */
  retract(shape: number, pane: number): number {
    return this.make(shape, this.time(pane), pane, 0, this.packedPane(pane) | 1);
  }

  extend(shape: number, parent: number, values: readonly Value[]): number {
    return this.make(shape, this.time(parent), parent, this.store(values), this.packedPane(parent));
  }

  pair(shape: number, left: number, right: number, time: number): number {
    return this.make(shape, time, left, right, NO_PANE);
  }

  /** Undefined for a record that a node made. */
  sourceOf(record: number): SourceRecords | undefined {
    if (record >= this.sourceRows) return undefined;
    let index = this.sources.length - 1;
    while (this.sources[index]!.first > record) index--;
    return this.sources[index];
  }

  /** The node that read or made it. */
  nodeOf(record: number): number {
    return (this.sourceOf(record) ?? this.shapeOf(record)).node;
  }

  time(record: number): number {
    if (record < this.firstTimes.length) return this.firstTimes[record]!;
    const source = this.sourceOf(record);
    return source
      ? source.events.eventTimes[record - source.first]!
      : this.made.time.at(record - this.sourceRows);
  }

  /** The record that it extends or retracts, or its left and right sides. A pane's rows are in its node's log. */
  parents(record: number): number[] {
    if (record < this.sourceRows) return [];
    const index = record - this.sourceRows;
    const parents = [this.made.parent.at(index)];
    if (this.shapeOf(record).fields === 'pair') parents.push(this.made.rest.at(index));
    return parents.filter((parent) => parent !== NO_RECORD);
  }

  /** The source row, pane or pair that a record is, before maps extended or a window retracted it. */
  origin(record: number): number {
    while (record >= this.sourceRows && this.shapeOf(record).fields !== 'pair') {
      const parent = this.made.parent.at(record - this.sourceRows);
      if (parent === NO_RECORD) break;
      record = parent;
    }
    return record;
  }

  pane(record: number): Pane | undefined {
    const packed = this.packedPane(record);
    if (packed === NO_PANE) return undefined;
    return { timing: TIMINGS[(packed >> 1) & 3]!, index: packed >> 3, retraction: (packed & 1) === 1 };
  }

  isRetraction(record: number): boolean {
    const packed = this.packedPane(record);
    return packed !== NO_PANE && (packed & 1) === 1;
  }

  row(record: number): Row {
    const source = this.sourceOf(record);
    if (source) return source.events.table.row(record - source.first);
    const { fields } = this.shapeOf(record);
    const parent = this.made.parent.at(record - this.sourceRows);
    const rest = this.made.rest.at(record - this.sourceRows);
    if (fields === 'pair')
      return { left: this.row(parent), right: rest === NO_RECORD ? null : this.row(rest) };
    // A field that is there already can be assigned, even one named __proto__.
    const own: Record<string, Value> = { ...blankOf(fields) };
    for (let index = 0; index < fields.length; index++) own[fields[index]!] = this.values[rest + index]!;
    return parent === NO_RECORD ? own : { ...this.row(parent), ...own };
  }

  /** Reads one field of any record without building its row. A missing field is null. */
  reader(field: string): FieldReader {
    let reader = this.readers.get(field);
    if (!reader) this.readers.set(field, (reader = this.compileReader(field)));
    return reader;
  }

  private compileReader(field: string): FieldReader {
    const ofSources = this.sources.map(({ events }) => events.table.reader(field));
    const ofShapes: FieldReader[] = [];
    return (record) => {
      if (record >= this.sourceRows) {
        const shape = this.made.shape.at(record - this.sourceRows);
        return (ofShapes[shape] ??= this.shapeReader(this.shapes[shape]!, field))(record);
      }
      let index = ofSources.length - 1;
      while (this.sources[index]!.first > record) index--;
      return ofSources[index]?.(record - this.sources[index]!.first) ?? null;
    };
  }

  private shapeReader({ fields }: Shape, field: string): FieldReader {
    const { parent, rest } = this.made;
    const through = (column: typeof parent, inner: FieldReader): FieldReader => {
      return (record) => {
        const other = column.at(record - this.sourceRows);
        return other === NO_RECORD ? null : inner(other);
      };
    };
    if (fields === 'pair') {
      const [, side, path] = /^(left|right)(?:\.(.+))?$/s.exec(field) ?? [];
      if (!side) return () => null;
      return through(side === 'left' ? parent : rest, path ? this.reader(path) : (other) => this.row(other));
    }
    const own = (index: number, record: number): Value =>
      this.values[rest.at(record - this.sourceRows) + index]!;
    const exact = fields.lastIndexOf(field);
    if (exact >= 0) return (record) => own(exact, record);
    const outer = fields.findLastIndex((name) => field.startsWith(`${name}.`));
    if (outer < 0) return through(parent, this.reader(field));
    return (record) => {
      const value = own(outer, record);
      return (isRow(value) ? readField(value, field.slice(fields[outer]!.length + 1)) : null) ?? null;
    };
  }

  private shapeOf(record: number): Shape {
    return this.shapes[this.made.shape.at(record - this.sourceRows)]!;
  }

  private packedPane(record: number): number {
    return record < this.sourceRows ? NO_PANE : this.made.pane.at(record - this.sourceRows);
  }

  private store(values: readonly Value[]): number {
    const start = this.values.length;
    for (const value of values) this.values.push(value);
    return start;
  }

  private make(shape: number, time: number, parent: number, rest: number, pane: number): number {
    this.made.time.push(time);
    this.made.parent.push(parent);
    this.made.rest.push(rest);
    this.made.pane.push(pane);
    return this.sourceRows + this.made.shape.push(shape);
  }
}
