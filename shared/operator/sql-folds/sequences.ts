import type { Value } from '../../base/values';
import type { AggregateFunction } from '../aggregate-functions';
import { idOf } from './bags';

// The folds that go by the order in which values came.

interface Item {
  value: Value;
  time: number;
  before?: Item;
  after?: Item;
  /** The next with the same value. */
  twin?: Item;
}

/** Values in order. Taking one back removes the earliest that equals it, as in Flink. */
class Sequence {
  first?: Item;
  last?: Item;
  private readonly twins = new Map<Value, { first: Item; last: Item }>();

  add(value: Value, time: number): this {
    const item: Item = { value, time, before: this.last, after: undefined, twin: undefined };
    if (this.last) this.last.after = item;
    this.first ??= item;
    this.last = item;
    const twins = this.twins.get(idOf(value));
    if (twins) twins.last = twins.last.twin = item;
    else this.twins.set(idOf(value), { first: item, last: item });
    return this;
  }

  remove(value: Value): this {
    const twins = this.twins.get(idOf(value));
    if (!twins) return this;
    const { before, after, twin } = twins.first;
    if (twin) twins.first = twin;
    else this.twins.delete(idOf(value));
    if (before) before.after = after;
    else this.first = after;
    if (after) after.before = before;
    else this.last = before;
    return this;
  }

  items(): Item[] {
    const items: Item[] = [];
    for (let item = this.first; item; item = item.after) items.push(item);
    return items;
  }
}

export function sequence(result: (values: Sequence) => Value): AggregateFunction<Sequence> {
  const merge = (values: Sequence, other: Sequence): Sequence =>
    other.items().reduce((all, { value, time }) => all.add(value, time), values);
  return {
    empty: () => new Sequence(),
    copy: (values) => merge(new Sequence(), values),
    add: (values, value, weight, time) => (weight > 0 ? values.add(value, time) : values.remove(value)),
    merge,
    result,
  };
}

/** Gives the rank of an event time, for a window that lists its values by the slice of time that they fell in. */
export type SliceOrder = (time: number) => number;

export function list(separator: string | undefined, rank?: SliceOrder): AggregateFunction<Sequence> {
  return sequence((all) => {
    const items = all.items();
    if (rank) items.sort((a, b) => rank(a.time) - rank(b.time));
    const values = items.map(({ value }) => value);
    if (values.length === 0) return null;
    return separator === undefined ? values : (values as string[]).join(separator);
  });
}

/** The last few values, in a ring. */
interface Recent {
  values: Value[];
  n: number;
}

export function lag(offset: number): AggregateFunction<Recent> {
  return {
    empty: () => ({ values: [], n: 0 }),
    copy: ({ values, n }) => ({ values: [...values], n }),
    add(state, value) {
      state.values[state.n++ % (offset + 1)] = value;
      return state;
    },
    merge() {
      throw new Error('LAG stands only in an OVER, which merges nothing.');
    },
    result: ({ values, n }) => (n > offset ? values[n % (offset + 1)]! : null),
  };
}
