import { BTree } from '../base/btree';
import { isLong } from '../base/long-numbers';
import { asNumber, compareValues, identity, type Value } from '../base/values';
import { exactly, quotient } from '../expression/long-arithmetic';
import { addDecimals, subtractDecimals } from '../expression/sql/decimal';
import type { AggregateName } from '../schema/aggregates';

/** One aggregate's arithmetic. `add` and `merge` may change their `State` and give it back. */
export interface AggregateFunction<State> {
  empty(): State;
  /** A `weight` of -1 takes back a value added before. `order` grows with arrival. */
  add(state: State, value: Value, weight: number, time: number, order: number): State;
  /** A quicker `add` of many values in turn, each with a weight of 1. Undefined if it has none for these. */
  addAll?(state: State, values: readonly (Value | undefined)[], from: number): State | undefined;
  /** Work on a value that need not be done again for each state. `addAll` is then given what this made, and takes them all. */
  prepare?(value: Value): Value;
  merge(state: State, other: State): State;
  result(state: State): Value;
  /** Only for a state that is changed in place. */
  copy?(state: State): State;
}

const count: AggregateFunction<number> = {
  empty: () => 0,
  add: (n, _value, weight) => n + weight,
  addAll(n, values, from) {
    for (let index = from; index < values.length; index++) if (values[index] !== undefined) n++;
    return n;
  },
  merge: (a, b) => a + b,
  result: (n) => n,
};

/** A number, or a long one. */
type Total = number | string;

/** Exact with a long number, and for whole numbers that add up to one. */
function plus(total: Total, value: Total, weight: number): Total {
  if (typeof total === 'number' && typeof value === 'number') {
    const near = total + weight * value;
    if (Math.abs(near) <= Number.MAX_SAFE_INTEGER) return near;
    if (!Number.isSafeInteger(total) || !Number.isSafeInteger(value)) return near;
  }
  return exactly(weight > 0 ? addDecimals : subtractDecimals, [total, value]) ?? NaN;
}

/** Adds values in turn, as `plus` would. Undefined if a long number comes into it. */
function totalOf(start: Total, values: readonly (Value | undefined)[], from: number): number | undefined {
  if (typeof start !== 'number') return undefined;
  let total = start;
  for (let index = from; index < values.length; index++) {
    const value = values[index];
    if (value === undefined) continue;
    if (typeof value !== 'number' || !(Math.abs((total += value)) <= Number.MAX_SAFE_INTEGER))
      return undefined;
  }
  return total;
}

const sum: AggregateFunction<Total> = {
  empty: () => 0,
  add: (total, value, weight) => plus(total, value as Total, weight),
  addAll: totalOf,
  merge: (a, b) => plus(a, b, 1),
  result: (total) => total,
};

const avg: AggregateFunction<{ total: Total; n: number }> = {
  empty: () => ({ total: 0, n: 0 }),
  add: ({ total, n }, value, weight) => ({ total: plus(total, value as Total, weight), n: n + weight }),
  addAll(state, values, from) {
    const total = totalOf(state.total, values, from);
    return total === undefined ? undefined : { total, n: count.addAll!(state.n, values, from)! };
  },
  merge: (a, b) => ({ total: plus(a.total, b.total, 1), n: a.n + b.n }),
  result: ({ total, n }) => {
    if (n <= 0) return null;
    // The mean of ordinary numbers is one too, however large their total.
    const near = Number(total) / n;
    return typeof total === 'number' || Math.abs(near) <= Number.MAX_SAFE_INTEGER
      ? near
      : exactly(quotient, [total, n]);
  },
};

/** How often each value is there. */
const countDistinct: AggregateFunction<Map<string, number>> = {
  empty: () => new Map(),
  add: (counts, value, weight) => tally(counts, identity(value), weight),
  prepare: identity,
  addAll(counts, ids, from) {
    for (let index = from; index < ids.length; index++) {
      const id = ids[index] as string | undefined;
      if (id !== undefined) counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    return counts;
  },
  merge: (counts, other) => [...other].reduce((all, [id, n]) => tally(all, id, n), counts),
  result: (counts) => counts.size,
  copy: (counts) => new Map(counts),
};

function tally(counts: Map<string, number>, id: string, weight: number): Map<string, number> {
  const n = (counts.get(id) ?? 0) + weight;
  if (n > 0) counts.set(id, n);
  else counts.delete(id);
  return counts;
}

interface Candidate {
  value: Value;
  time: number;
  order: number;
}

type Beats = (a: Candidate, b: Candidate) => boolean;

/** Keeps only the best value so far, so it cannot take one back. */
function best(beats: Beats): AggregateFunction<Candidate | undefined> {
  const better = (a: Candidate | undefined, b: Candidate | undefined): Candidate | undefined =>
    !a || (b && beats(b, a)) ? b : a;
  return {
    empty: () => undefined,
    add: (held, value, _weight, time, order) => better(held, { value, time, order }),
    merge: better,
    result: (held) => held?.value ?? null,
  };
}

interface Candidates {
  /** By time and value, which is all that a retraction tells; equal ones in order of arrival. */
  all: Map<string | number, Candidate[]>;
  ranked: BTree<Candidate, undefined>;
}

/** Keeps every value in order, so that the next best is known when one is taken back. */
function bestOfAll(beats: Beats, byTime: boolean): AggregateFunction<Candidates> {
  const compare = (a: Candidate, b: Candidate): number =>
    beats(a, b) ? -1 : beats(b, a) ? 1 : a.order - b.order;
  function add(state: Candidates, value: Value, weight: number, time: number, order: number): Candidates {
    const id = byTime ? `${time} ${identity(value)}` : typeof value === 'number' ? value : identity(value);
    const equal = state.all.get(id) ?? [];
    if (weight > 0) {
      equal.push({ value, time, order });
      state.ranked.set(equal.at(-1)!, undefined);
    } else if (equal.length > 0) state.ranked.delete((byTime ? equal.shift() : equal.pop())!);
    if (equal.length > 0) state.all.set(id, equal);
    else state.all.delete(id);
    return state;
  }
  return {
    empty: () => ({ all: new Map(), ranked: new BTree<Candidate, undefined>(undefined, compare) }),
    copy: ({ all, ranked }) => ({
      all: new Map(Array.from(all, ([id, equal]) => [id, [...equal]])),
      ranked: ranked.clone(),
    }),
    add,
    merge: (state, other) =>
      [...other.all.values()]
        .flat()
        .reduce((all, { value, time, order }) => add(all, value, 1, time, order), state),
    result: ({ ranked }) => ranked.minKey()?.value ?? null,
  };
}

/** The first of the highest among a value and those from one on; with a `sign` of -1, of the lowest. Undefined unless all are finite numbers. */
export function extremeOf(
  sign: number,
  held: Value | undefined,
  values: readonly (Value | undefined)[],
  from: number,
): number | undefined {
  if (typeof held !== 'number' || !Number.isFinite(held)) return undefined;
  let highest = sign * held;
  for (let index = from; index < values.length; index++) {
    const value = values[index];
    if (value === undefined) continue;
    if (typeof value !== 'number' || !Number.isFinite(value)) return undefined;
    if (sign * value > highest) highest = sign * value;
  }
  return sign * highest;
}

const earlier: Beats = (a, b) => (a.time !== b.time ? a.time < b.time : a.order < b.order);

const PICKS = {
  min: (a, b) => compareValues(a.value, b.value) < 0,
  max: (a, b) => compareValues(a.value, b.value) > 0,
  first: earlier,
  last: (a, b) => earlier(b, a),
} satisfies Record<string, Beats>;

const TOTALS = { count, sum, avg, countDistinct };

export function aggregateFunction(name: AggregateName, retractable: boolean): AggregateFunction<unknown> {
  if (name in TOTALS) return TOTALS[name as keyof typeof TOTALS];
  const beats = PICKS[name as keyof typeof PICKS];
  const byTime = name === 'first' || name === 'last';
  if (retractable || byTime) return retractable ? bestOfAll(beats, byTime) : best(beats);
  const addAll: AggregateFunction<Candidate | undefined>['addAll'] = (held, values, from) => {
    const value = extremeOf(name === 'max' ? 1 : -1, held?.value, values, from);
    return value === undefined ? undefined : { ...held!, value };
  };
  return { ...best(beats), addAll };
}

/** A field's value as an aggregate takes it: undefined if it needs a number and this is none. */
export function operandOf(name: AggregateName, value: Value): Value | undefined {
  const isTotal = name === 'sum' || name === 'avg';
  if (!isTotal && name !== 'min' && name !== 'max') return value;
  return isLong(value) ? value : (asNumber(value) ?? (isTotal ? undefined : value));
}
