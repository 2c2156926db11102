import type { TextRange } from '../../base/problem';
import type { CallSyntax } from '../../expression/sql/syntax';
import type { FieldType } from '../../schema/field-type';
import type { TimeDomain } from '../../schema/node-type';
import type { Option, WindowFunction } from '../parse/syntax';
import type { Condition } from './conditions';
import type { JoinStep } from './join-steps';
import type { PatternStep } from './pattern';
import type { Table } from './table';

// A query with its names and types known: a tree of steps, each of which reads its input's columns by number.

export interface Column {
  name: string;
  type: FieldType;
  /** Set for a time attribute. */
  time?: TimeDomain;
  /** Set if it was a time attribute until a join made it a plain timestamp. */
  lost?: TimeDomain;
  /** Set for a time attribute that an outer join may leave NULL. */
  padded?: boolean;
  /** Set while it is still one of the columns that a window function added. */
  window?: { part: WindowPart; of: Windows };
}

export const WINDOW_PARTS = ['window_start', 'window_end', 'window_time'] as const;

export type WindowPart = (typeof WINDOW_PARTS)[number];

/** An expression in the user's own spelling, with a number in the place of each column that it reads. */
export interface Term {
  pieces: (string | number)[];
  type: FieldType;
  /** Set if it is one column and no more. */
  column?: number;
}

/** A term that needs a field of its own, and a good name for that. */
export interface NamedTerm extends Term {
  name: string;
}

/** A length of time, with each place that states it. */
export interface Length {
  value: number;
  at: TextRange[];
}

export interface Windows {
  name: WindowFunction;
  /** By the names of a window node's settings. */
  lengths: Partial<Record<'size' | 'slide' | 'step' | 'gap' | 'offset', Length>>;
  /** The time attribute that they go by. */
  time: Column;
  at: TextRange;
}

export type Frame =
  { kind: 'range'; size: Length } | { kind: 'rows'; preceding: number } | { kind: 'allRows' | 'allTimes' };

export interface SortKey {
  column: number;
  descending: boolean;
  nullsFirst?: boolean;
}

export interface RankKey extends NamedTerm, Omit<SortKey, 'column'> {}

/** How a call such as ROW_NUMBER ranks its rows. */
export interface Ranking {
  call: CallSyntax;
  order: RankKey[];
  /** Set if they are ranked within the windows of a window function. */
  within?: Windows;
}

export type Step =
  | { kind: 'scan'; table: Table; hints: Option[] }
  | { kind: 'filter'; input: Relation; conditions: Condition[]; where: Term; keyword: string }
  | { kind: 'project'; input: Relation; terms: Term[] }
  | { kind: 'union'; inputs: Relation[] }
  // These three add columns after those of their input.
  | { kind: 'unnest'; input: Relation; of: Term; ordinality: boolean; keepEmpty: boolean }
  | { kind: 'windows'; input: Relation; windows: Windows; time: number; partition: number[] }
  | {
      kind: 'over';
      input: Relation;
      partition: NamedTerm[];
      time: number;
      frame: Frame;
      calls: Term[];
      /** Set if its one call is a rank, which a condition on that makes a Top-N. */
      ranking?: Ranking;
      /** Why it cannot run unless that happens. */
      refusal?: Error;
    }
  /** Its columns are the keys, the three of the window, and the calls. With no `time`, its input has its windows already. */
  | { kind: 'aggregate'; input: Relation; windows: Windows; time?: number; keys: NamedTerm[]; calls: Term[] }
  /** An aggregate with no window. Its columns are the keys, then the calls. `ttl` is from a STATE_TTL hint. */
  | { kind: 'group'; input: Relation; keys: NamedTerm[]; calls: Term[]; ttl?: Option }
  /** The rows in the places `from` to `n`. Its columns are its input's, then perhaps the rank. */
  | ({
      kind: 'rank';
      input: Relation;
      partition: NamedTerm[];
      from: number;
      n: number;
      keyword: string;
      ends: RankEnd[];
    } & Omit<Ranking, 'call'>)
  | { kind: 'sort'; input: Relation; keys: SortKey[] }
  | JoinStep
  | PatternStep;

/** A stretch of SQL that bounds a rank from above. */
export interface RankEnd {
  at: TextRange;
  /** The last place that it lets through. */
  n: number;
  /** What it would read for another last place. A range stands for the text that is there. */
  written(n: number): (string | TextRange)[];
}

export type Relation = Step & {
  columns: Column[];
  /** The stretch of SQL that asks for it. */
  at: TextRange;
  /** The view, table or alias that its query fills. */
  owner: string;
};

export type RelationOf<Kind extends Step['kind']> = Extract<Relation, { kind: Kind }>;

export function inputsOf(relation: Relation): Relation[] {
  if ('input' in relation) return [relation.input];
  return 'sides' in relation ? relation.sides : 'inputs' in relation ? relation.inputs : [];
}

export function withInputs(relation: Relation, inputs: Relation[]): Relation {
  if ('input' in relation) return { ...relation, input: inputs[0]! };
  if ('sides' in relation) return { ...relation, sides: [inputs[0]!, inputs[1]!] };
  return 'inputs' in relation ? { ...relation, inputs } : relation;
}

export function columnTerm(columns: readonly Column[], column: number): Term {
  return { pieces: [column], type: columns[column]!.type, column };
}

export function columnsIn({ pieces }: Term): number[] {
  return pieces.filter((piece) => typeof piece === 'number');
}

/** The same names, with a number after any that is there already, as Flink does it: `id`, `id0`. */
export function distinctNames(names: readonly string[], taken: readonly string[] = []): string[] {
  const used = new Set(taken);
  return names.map((wanted) => {
    let name = wanted;
    for (let n = 0; used.has(name); n++) name = `${wanted}${n}`;
    used.add(name);
    return name;
  });
}

/** For a rank that keeps the first or the last row of each key by a time attribute: that attribute. */
export function deduplicatedBy({
  input,
  order: [key, ...more],
  n,
  keyword,
}: RelationOf<'rank'>): Column | undefined {
  if (!key || n !== 1 || more.length > 0 || keyword === 'LIMIT') return undefined;
  if (isProcTime(key)) return { name: key.name, type: key.type, time: 'processing' };
  const column = input.columns[key.column ?? -1];
  return column?.time && column;
}

/** Whether it is a call of PROCTIME, which is a time attribute wherever it stands. */
export function isProcTime({ pieces }: Term): boolean {
  return pieces.join('').replaceAll(' ', '').toUpperCase() === 'PROCTIME()';
}
