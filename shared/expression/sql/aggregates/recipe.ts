import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { parseSql } from '../parser';
import { fieldOf, resolveSql } from '../resolve';
import type { CallSyntax } from '../syntax';

/**
 * Where an aggregate stands: in a `window` of its own rows, in one that Flink `merged` from parts (HOP, CUMULATE
 * and SESSION), in an `over` that has all rows so far, or in an OVER with a bounded `frame`.
 */
export type AggregatePlace = 'window' | 'merged' | 'over' | 'frame';

export const isOver = (place: AggregatePlace): boolean => place === 'over' || place === 'frame';

/** How values become one. */
export type Fold =
  | { kind: 'count' | 'min' | 'max' | 'first' | 'last' | 'collect' }
  /** A DECIMAL that overflows is null. If it `restarts`, the next value is taken as the first. */
  | { kind: 'sum'; restarts?: boolean }
  /** With a `separator` it is text. */
  | { kind: 'list'; separator?: string }
  | { kind: 'percentile'; fraction: number }
  | { kind: 'lag'; offset: number };

/** One running value. */
export interface Part {
  fold: Fold;
  /** Absent if every row counts. */
  operand?: Expression;
  takesNulls?: boolean;
  /** Of its result. */
  type: FieldType | undefined;
}

/** How an aggregate is computed. */
export interface Recipe {
  type: FieldType | undefined;
  /** By the names that `formula` has for their results. */
  parts: Readonly<Record<string, Part>>;
  /** Absent if its one part is the result. */
  formula?: Expression;
}

export interface Call {
  syntax: CallSyntax;
  /** Without words and stars. */
  operands: Expression[];
  place: AggregatePlace;
}

/** An expression of others, by the ordinary rules for types and overflow. */
export function derived(text: string, names: Readonly<Record<string, Expression>>): Expression {
  return resolveSql(parseSql(text), { column: ({ path }) => names[path[0]!]! });
}

export function single(part: Part): Recipe {
  return { type: part.type, parts: { value: part } };
}

export function combined(text: string, parts: Recipe['parts']): Recipe {
  const names = Object.entries(parts).map(([name, { type }]) => [name, fieldOf(name, type)] as const);
  const formula = derived(text, Object.fromEntries(names));
  return { type: formula.type, parts, formula };
}

export function counting(operand?: Expression): Part {
  return { fold: { kind: 'count' }, operand, type: { kind: 'BIGINT' } };
}
