import type { Value } from '../../base/values';
import type { Part } from '../../expression/sql/aggregates/recipe';
import { comparatorOf, isFloating } from '../../expression/sql/types';
import { aggregateFunction, extremeOf, type AggregateFunction } from '../aggregate-functions';
import { bestOfAll, collect, percentile } from './bags';
import { lag, list, sequence, type SliceOrder } from './sequences';
import { sumOf } from './sums';

/** Keeps only one value, so it cannot take any back. */
function keeping(replaces: (value: Value, held: Value) => boolean): AggregateFunction<Value> {
  const add = (held: Value, value: Value): Value =>
    held === null || (value !== null && replaces(value, held)) ? value : held;
  return { empty: () => null, add, merge: add, result: (held) => held };
}

function extreme({ type }: Part, sign: number, retractable: boolean): AggregateFunction<unknown> {
  const compare = comparatorOf(type);
  if (retractable) return bestOfAll((a, b) => sign * compare(b, a));
  // As in Java, NaN is neither above nor below another number.
  const fold = isFloating(type)
    ? keeping((value, held) => sign * Number(value) > sign * Number(held))
    : keeping((value, held) =>
        typeof value === 'number' && typeof held === 'number'
          ? sign * value > sign * held
          : sign * compare(value, held) > 0,
      );
  return { ...fold, addAll: (held, values, from) => extremeOf(sign, held as Value, values, from) };
}

/** The arithmetic of one part of a SQL aggregate. */
export function sqlFold(part: Part, retractable: boolean, slices?: SliceOrder): AggregateFunction<unknown> {
  const { fold } = part;
  switch (fold.kind) {
    case 'count':
      return aggregateFunction('count', retractable);
    case 'sum':
      return sumOf(part.type!, fold.restarts ?? false);
    case 'min':
    case 'max':
      return extreme(part, fold.kind === 'max' ? 1 : -1, retractable);
    case 'first':
    case 'last': {
      const { kind } = fold;
      return retractable ? sequence((values) => values[kind]?.value ?? null) : keeping(() => kind === 'last');
    }
    case 'list':
      return list(fold.separator, slices);
    case 'collect':
      return collect;
    case 'percentile':
      return percentile(fold.fraction);
    case 'lag':
      return lag(fold.offset);
  }
}
