import type { Value } from '../../base/values';
import { decimalOf, decimalValue, rescale } from '../../expression/sql/decimal';
import { bitsOf, doubleValue, floatValue } from '../../expression/sql/numbers';
import type { FieldType } from '../../schema/field-type';
import type { AggregateFunction } from '../aggregate-functions';

interface Total<T> {
  total: T;
  /** How many values are in it. With none, the sum is null. */
  n: number;
}

const copy = <State extends object>(state: State): State => ({ ...state });

/** For the types whose arithmetic a double can do, given how it is `narrowed` to them. */
function plainSum(
  narrowed: (x: number) => number,
  valueOf: (x: number) => Value,
): AggregateFunction<Total<number>> {
  return {
    empty: () => ({ total: 0, n: 0 }),
    copy,
    add(state, value, weight) {
      state.total = narrowed(state.total + weight * narrowed(Number(value)));
      state.n += weight;
      return state;
    },
    addAll({ total, n }, values, from) {
      for (let index = from; index < values.length; index++) {
        const value = values[index];
        if (value === undefined) continue;
        total = narrowed(total + narrowed(Number(value)));
        n++;
      }
      return { total, n };
    },
    merge: (a, b) => ({ total: narrowed(a.total + b.total), n: a.n + b.n }),
    result: ({ total, n }) => (n !== 0 ? valueOf(total) : null),
  };
}

/** In units of its last digit: `total` while a double is exact, and `carried` for the rest. */
interface Exact extends Total<number> {
  carried: bigint;
  overflowed: boolean;
}

/** Below this, a double times a power of ten rounds to the right whole number, and two such add up exactly. */
const SMALL = 1e15;
const DECIMAL_LIMIT = 10n ** 38n;

/** For BIGINT, which wraps around, and DECIMAL, which overflows to null. */
function exactSum(type: FieldType, restarts: boolean): AggregateFunction<Exact> {
  const scale = type.kind === 'DECIMAL' ? type.scale : 0;
  // No higher power of ten is a double.
  const unit = scale <= 22 ? Number(`1e${scale}`) : NaN;
  function carry(state: Exact, amount: bigint): Exact {
    const all = state.carried + BigInt(state.total) + amount;
    state.total = 0;
    state.carried = type.kind === 'BIGINT' ? BigInt.asIntN(64, all) : all;
    state.overflowed ||= state.carried >= DECIMAL_LIMIT || state.carried <= -DECIMAL_LIMIT;
    return state;
  }
  return {
    empty: () => ({ total: 0, n: 0, carried: 0n, overflowed: false }),
    copy,
    add(state, value, weight) {
      if (state.overflowed && restarts) [state.total, state.carried, state.overflowed] = [0, 0n, false];
      state.n += weight;
      const units = typeof value === 'number' ? Math.round(value * unit) : NaN;
      const total = state.total + weight * units;
      if (!(Math.abs(units) < SMALL && Math.abs(total) < SMALL))
        return carry(state, BigInt(weight) * rescale(decimalOf(value), scale).units);
      state.total = total;
      return state;
    },
    addAll({ total, n, carried, overflowed }, values, from) {
      if (overflowed) return undefined;
      for (let index = from; index < values.length; index++) {
        const value = values[index];
        if (value === undefined) continue;
        if (typeof value !== 'number') return undefined;
        const units = Math.round(value * unit);
        if (!(Math.abs(units) < SMALL && Math.abs((total += units)) < SMALL)) return undefined;
        n++;
      }
      return { total, n, carried, overflowed };
    },
    merge: (a, b) =>
      carry({ ...a, n: a.n + b.n, overflowed: a.overflowed || b.overflowed }, b.carried + BigInt(b.total)),
    result(state) {
      if (state.n === 0) return null;
      if (state.carried === 0n && !state.overflowed && scale <= 22) return state.total / unit;
      const { carried, overflowed } = carry(copy(state), 0n);
      return overflowed ? null : decimalValue({ units: carried, scale });
    },
  };
}

export function sumOf(type: FieldType, restarts: boolean): AggregateFunction<unknown> {
  if (type.kind === 'DOUBLE') return plainSum((x) => x, doubleValue);
  if (type.kind === 'FLOAT') return plainSum(Math.fround, floatValue);
  if (type.kind === 'BIGINT' || type.kind === 'DECIMAL') return exactSum(type, restarts);
  const spare = 32 - bitsOf(type)!;
  return plainSum((x) => (x << spare) >> spare, Number);
}
