import { memo } from '../base/memo';
import { BadInput } from '../base/problem';
import { flatFields } from '../base/value-words';
import { isRow, readField, type FieldReader, type Row, type Value } from '../base/values';
import { formatNumber } from '../base/words';
import type { Events, Table } from '../input/events';
import type { GraphNode } from '../schema/graph';
import type { Column } from './column';
import { PACKED } from './packed';
import type { Run } from './reader/run';
import { ValueStore } from './value-store';
import { weightOf } from './value-weight';

export const NO_RECORD = -1;

/** An insert, the two halves of an update, and a delete. */
export const CHANGES = ['+I', '-U', '+U', '-D'] as const;
export type Change = (typeof CHANGES)[number];

const TIMINGS = ['early', 'on-time', 'late'] as const;
export type Timing = (typeof TIMINGS)[number];

export interface Pane {
  timing: Timing;
  index: number;
  retraction: boolean;
}

/** A source's rows. Its table row `r` is record `first + r`. */
export interface SourceRecords {
  node: number;
  first: number;
  events: Events;
}

/** What the records made in one way at one node have in common. */
export interface Shape {
  node: number;
  /**
   * `own`: it has these fields and no others. `extends`: it adds them to those of its one parent, and is
   * still that record. `replaces`: it is still its parent too, but has only these fields. `copies`: as `extends`,
   * but its parent has several such. `nests`: each is one of its parents, whole, or null for one that is missing.
   */
  layout: 'own' | 'extends' | 'replaces' | 'copies' | 'nests';
  fields: readonly string[];
}

/** What tells a copy of a record from the others: the place of its element, counted from 1, or its window. */
export type Part = number | readonly [start: number, end: number];

const keepsFields = (layout: Shape['layout']): boolean => layout === 'extends' || layout === 'copies';
const isItsParent = (layout: Shape['layout']): boolean => layout !== 'own' && layout !== 'nests';

const { codes, ints, times } = PACKED;

const NO_PANE = -1;
const NO_VALUES: readonly Value[] = [];
const NO_PARENTS: readonly number[] = [];
const MOST_IN_A_VALUE = 5_000_000;
const MOST_COMPUTED = 400_000_000;

const blankOf = memo((fields: readonly string[]): Row =>
  Object.fromEntries(fields.map((field) => [field, null])),
);

/** Every record of a run, by number: the sources' rows first, then those that nodes made. */
export class RecordReader {
  readonly sources: SourceRecords[] = [];
  readonly sourceRows: number;
  /** For a run that resumes from a savepoint: the run that took it and, by each copy of a record made there, that record. */
  saved?: { run: Run; originals: ReadonlyMap<number, number> };
  protected readonly shapes: Shape[] = [];
  /** A made record stores only what it adds to its parents. */
  protected readonly made = {
    shape: codes(),
    time: times(),
    /** Where its parents end in `lineage`. They begin where those of the record before it end. */
    lineageEnd: ints(),
    /** Where its fields start in `values`. */
    firstValue: ints(),
    /** An index into `CHANGES`. */
    change: codes(),
    paneIndex: ints(),
    /** An index into `TIMINGS`, if it has a pane's index. */
    timing: codes(),
  };
  protected readonly lineage = ints();
  protected readonly values = new ValueStore();
  /** By record, why some of its own fields could not be computed, by their index. They hold null. */
  protected readonly failures = new Map<number, ReadonlyMap<number, Error>>();
  /** Until its job is over, to read such a field is to fail. */
  protected isRunning = true;
  /** Those of the first source, whose rows are most runs' only ones. */
  private readonly firstTimes: Float64Array;
  private readonly sourcesChange: boolean;
  private readonly readers = new Map<string, FieldReader>();

  constructor(sources: ReadonlyMap<number, Events>) {
    let first = 0;
    for (const [node, events] of sources) {
      this.sources.push({ node, first, events });
      first += events.table.length;
    }
    this.sourceRows = first;
    this.firstTimes = this.sources[0]?.events.eventTimes ?? new Float64Array();
    this.sourcesChange = this.sources.some(({ events }) => events.changes);
  }

  get count(): number {
    return this.sourceRows + this.made.shape.length;
  }

  /** Undefined for a record that a node made. */
  sourceOf(record: number): SourceRecords | undefined {
    if (record >= this.sourceRows) return undefined;
    let index = this.sources.length - 1;
    while (this.sources[index]!.first > record) index--;
    return this.sources[index];
  }

  /** The rows of a source node. */
  sourceAt({ index }: Pick<GraphNode, 'index'>): SourceRecords {
    return this.sources.find(({ node }) => node === index)!;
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

  /** The time of the message that brought a source's retraction, which has that of its old row. For others, `time`. */
  ownTime(record: number): number {
    if (!this.sourcesChange) return this.time(record);
    const origin = this.origin(record);
    const source = this.sourceOf(origin);
    const isAsRead = source?.events.changes && this.change(origin) === this.change(record);
    return isAsRead && this.time(origin) === this.time(record)
      ? source.events.ownTimes![origin - source.first]!
      : this.time(record);
  }

  /** One of the records that it was made from; `NO_RECORD` for a side that is missing, or past the last. */
  parent(record: number, place = 0): number {
    if (record < this.sourceRows) return NO_RECORD;
    const at = this.lineageStart(record) + place;
    return at < this.made.lineageEnd.at(record - this.sourceRows) ? this.lineage.at(at) : NO_RECORD;
  }

  /** All that it was made from. A pane's records are many and shared, so they are in its node's writes instead. */
  parents(record: number): number[] {
    if (record < this.sourceRows) return [];
    const end = this.made.lineageEnd.at(record - this.sourceRows);
    const parents: number[] = [];
    for (let at = this.lineageStart(record); at < end; at++)
      if (this.lineage.at(at) !== NO_RECORD) parents.push(this.lineage.at(at));
    return parents;
  }

  /** The source row, pane or pair that a record is, before nodes changed its fields, copied it or retracted it. */
  origin(record: number): number {
    while (record >= this.sourceRows && isItsParent(this.shapeOf(record).layout))
      record = this.parent(record);
    return record;
  }

  /** Which copy of its origin it is, by each node that copied it in turn. None for most records. */
  parts(record: number): Part[] {
    const parts: Part[] = [];
    for (; record >= this.sourceRows; record = this.parent(record)) {
      const { layout, fields } = this.shapeOf(record);
      if (!isItsParent(layout)) break;
      if (layout === 'copies') parts.unshift(this.ownValue(record, fields.length) as Part);
    }
    return parts;
  }

  change(record: number): Change {
    if (record >= this.sourceRows) return CHANGES[this.made.change.at(record - this.sourceRows)]!;
    const source = this.sourcesChange ? this.sourceOf(record) : undefined;
    return CHANGES[source?.events.changes?.[record - source.first] ?? 0]!;
  }

  /** Whether it takes an earlier record back. */
  isRetraction(record: number): boolean {
    const change = this.change(record);
    return change === '-U' || change === '-D';
  }

  pane(record: number): Pane | undefined {
    const made = record - this.sourceRows;
    const index = made < 0 ? NO_PANE : this.made.paneIndex.at(made);
    if (index === NO_PANE) return undefined;
    return { timing: TIMINGS[this.made.timing.at(made)]!, index, retraction: this.isRetraction(record) };
  }

  row(record: number): Row {
    const source = this.sourceOf(record);
    if (source) return source.events.table.row(record - source.first);
    const { layout, fields } = this.shapeOf(record);
    // A field that is there already can be assigned, even one named __proto__.
    const own: Record<string, Value> = { ...blankOf(fields) };
    for (let index = 0; index < fields.length; index++) own[fields[index]!] = this.ownValue(record, index);
    return keepsFields(layout) ? { ...this.row(this.parent(record)), ...own } : own;
  }

  /** The fields that a made record has of its own, and not from a parent that it extends. */
  ownFields(record: number): readonly string[] {
    return this.shapeOf(record).fields;
  }

  /** The records that have a field which could not be computed. */
  withFailures(): number[] {
    return [...this.failures.keys()];
  }

  failuresOf(record: number): ReadonlyMap<number, Error> | undefined {
    return this.failures.get(record);
  }

  /** Whether a made record has its parent's fields, besides its own. */
  inherits(record: number): boolean {
    return keepsFields(this.shapeOf(record).layout);
  }

  /** Where the user finds the source row that a record is, such as "line 12"; undefined if it is none. */
  place(record: number): string | undefined {
    const origin = this.origin(record);
    const source = this.sourceOf(origin);
    return source?.events.table.place(origin - source.first);
  }

  /** Reads one field of any record without building its row. A missing field is null. */
  reader(field: string): FieldReader {
    let reader = this.readers.get(field);
    if (!reader) this.readers.set(field, (reader = this.compileReader(field)));
    return reader;
  }

  /** A shortcut past `reader`: a field by record, for as many records from the first as are known to hold numbers. */
  numbers(field: string): Float64Array {
    const table = this.sources[0]!.events.table;
    const known = numberColumns(table);
    if (!known.has(field)) known.set(field, table.numbers?.(field) ?? new Float64Array());
    return known.get(field)!;
  }

  /** A shortcut past `reader`: the same small number for records with the same text in a field, or -1. */
  textIds(field: string): (record: number) => number {
    const table = this.sources[0]!.events.table;
    const known = textColumns(table);
    if (!known.has(field)) {
      const [idOf, rows] = [table.textIds?.(field), table.length];
      known.set(field, idOf ? (record) => (record < rows ? idOf(record) : -1) : () => -1);
    }
    return known.get(field)!;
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

  private shapeReader({ layout, fields }: Shape, field: string): FieldReader {
    const ofParent = (place: number, name: string): FieldReader => {
      const read = this.reader(name);
      return (record) => {
        const parent = this.parent(record, place);
        return parent === NO_RECORD ? null : read(parent);
      };
    };
    const exact = fields.lastIndexOf(field);
    if (exact >= 0) return (record) => this.usedValue(record, exact);
    const outer = fields.findLastIndex((name) => field.startsWith(`${name}.`));
    if (outer < 0) return keepsFields(layout) ? ofParent(0, field) : () => null;
    const path = field.slice(fields[outer]!.length + 1);
    if (layout === 'nests') return ofParent(outer, path);
    return (record) => {
      const value = this.usedValue(record, outer);
      return (isRow(value) ? readField(value, path) : null) ?? null;
    };
  }

  private usedValue(record: number, index: number): Value {
    const value = this.ownValue(record, index);
    const failure = value === null && this.isRunning && this.failures.get(record)?.get(index);
    if (failure) throw failure;
    return value;
  }

  private ownValue(record: number, index: number): Value {
    if (this.shapeOf(record).layout !== 'nests')
      return this.values.at(this.made.firstValue.at(record - this.sourceRows) + index);
    const parent = this.parent(record, index);
    return parent === NO_RECORD ? null : this.row(parent);
  }

  private shapeOf(record: number): Shape {
    return this.shapes[this.made.shape.at(record - this.sourceRows)]!;
  }

  private lineageStart(record: number): number {
    return record === this.sourceRows ? 0 : this.made.lineageEnd.at(record - this.sourceRows - 1);
  }
}

const numberColumns = memo((_table: Table) => new Map<string, Float64Array>());
const textColumns = memo((_table: Table) => new Map<string, (record: number) => number>());

/** The records of a run, for those who make more. */
export class Records extends RecordReader {
  private computedWeight = 0;

  get columns(): Column[] {
    return [this.lineage, ...Object.values(this.made)];
  }

  get bytes(): number {
    return this.columns.reduce((sum, { bytes }) => sum + bytes, this.values.bytes);
  }

  /** Takes over what another run on the same rows keeps outside its `columns`, while it has made nothing itself. */
  continueFrom({ shapes, values, failures, computedWeight }: Records): void {
    this.shapes.push(...shapes);
    this.values.copy(values);
    for (const [record, errors] of failures) this.failures.set(record, errors);
    this.computedWeight = computedWeight;
  }

  shape(shape: Shape): number {
    const known = this.shapes.findIndex((other) => JSON.stringify(other) === JSON.stringify(shape));
    return known >= 0 ? known : this.shapes.push(shape) - 1;
  }

  /** A record of any layout, from any number of parents. */
  make(
    shape: number,
    time: number,
    parents: readonly number[],
    values = NO_VALUES,
    change: Change = '+I',
  ): number {
    const { made } = this;
    // By index: these lists come in many kinds, for which an iterator is slow.
    for (let index = 0; index < parents.length; index++) this.lineage.push(parents[index]!);
    made.lineageEnd.push(this.lineage.length);
    made.firstValue.push(this.values.length);
    for (let index = 0; index < values.length; index++) this.values.push(values[index]!);
    made.time.push(time);
    made.change.push(CHANGES.indexOf(change));
    made.paneIndex.push(NO_PANE);
    made.timing.skip();
    return this.sourceRows + made.shape.push(shape);
  }

  makePane(
    shape: number,
    time: number,
    values: readonly Value[],
    change: Change,
    pane: Omit<Pane, 'retraction'>,
    parents = NO_PARENTS,
  ): number {
    return this.asPane(this.make(shape, time, parents, values, change), pane);
  }

  /** A record with more fields, or as another kind of change. Its time stays, and so does its pane. */
  extend(shape: number, parent: number, values: readonly Value[], change = this.change(parent)): number {
    return this.asPane(this.make(shape, this.time(parent), [parent], values, change), this.pane(parent));
  }

  /** The same at another event time. */
  restamp(shape: number, parent: number, values: readonly Value[], time: number): number {
    return this.asPane(this.make(shape, time, [parent], values, this.change(parent)), this.pane(parent));
  }

  /** One of several that are the same record, each with other values. Its shape's layout is `copies`. */
  copy(
    shape: number,
    parent: number,
    values: readonly Value[],
    part: Part,
    time = this.time(parent),
  ): number {
    return this.restamp(shape, parent, [...values, part], time);
  }

  /** A record of another run that is its parent there, made again from `parent` as if by `node`. */
  adopt(other: RecordReader, record: number, parent: number, node: number): number {
    const fields = other.ownFields(record);
    const values = fields.map((field) => other.reader(field)(record));
    const part = other.parts(record)[other.parts(other.parent(record)).length];
    const layout = part !== undefined ? 'copies' : other.inherits(record) ? 'extends' : 'replaces';
    const own = part === undefined ? values : [...values, part];
    const made = this.make(
      this.shape({ node, layout, fields }),
      other.time(record),
      [parent],
      own,
      other.change(record),
    );
    const failures = other.failuresOf(record);
    if (failures) this.defer(made, failures);
    return made;
  }

  /** Counts a value that a node computed. Such values live on the heap, so they are bounded apart from the trace. */
  charge(value: Value, node: string): void {
    const weight = weightOf(value);
    if (weight <= MOST_IN_A_VALUE && (this.computedWeight += weight) <= MOST_COMPUTED) return;
    const [what, most] = weight > MOST_IN_A_VALUE ? ['one value', MOST_IN_A_VALUE] : ['a run', MOST_COMPUTED];
    const message = `This computes more than ${formatNumber(most)} characters and items, the most that Tidemark keeps for ${what}. Make smaller values, or use fewer rows.`;
    throw new BadInput({ node, message });
  }

  /** Keeps the errors of some of a record's own fields, by their index, for whichever operator reads one. */
  defer(record: number, failures: ReadonlyMap<number, Error>): void {
    this.failures.set(record, failures);
  }

  /** Throws such an error, if any of a record's fields has one. */
  useAll(record: number): void {
    if (this.failures.size > 0) for (const [path] of flatFields(this.row(record))) this.reader(path)(record);
  }

  /** The job is over, so a field that failed was never needed, and reads as null. */
  finish(): void {
    this.isRunning = false;
  }

  private asPane(record: number, pane: Omit<Pane, 'retraction'> | undefined): number {
    if (!pane) return record;
    this.made.paneIndex.set(record - this.sourceRows, pane.index);
    this.made.timing.set(record - this.sourceRows, TIMINGS.indexOf(pane.timing));
    return record;
  }
}
