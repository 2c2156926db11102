import type { Value } from '../base/values';
import { callOf, type Expression } from './tree';

/** A row of more operators than this is no longer one tree, since every walk over that would go as deep as it is long. */
export const LONGEST_TREE = 250;
const PIECE = 50;

export const CHAIN = 'operators in a row';
/** In a piece of a chain, the value of all before it. */
export const SO_FAR = 'the value so far';

/**
 * Applies `count` operators in turn, from the left. A long row of them becomes a chain: a call whose operands are
 * pieces of it, each of which starts from the value of the one before.
 */
export function chained(
  first: Expression,
  count: number,
  apply: (left: Expression, index: number) => Expression,
): Expression {
  const pieces: Expression[] = [];
  let soFar: Value = null;
  let left = first;
  for (let index = 0; index < count; index++) {
    if (count > LONGEST_TREE && index > 0 && index % PIECE === 0) {
      pieces.push(left);
      left = callOf(SO_FAR, left.type, [], () => () => soFar, 'by record');
    }
    left = apply(left, index);
  }
  if (pieces.length === 0) return left;
  return callOf(CHAIN, left.type, [...pieces, left], (readers) => (record) => {
    for (const read of readers) soFar = read(record);
    return soFar;
  });
}

/** Joins operands whose grouping makes no difference in a tree that is as low as can be. */
export function balanced(parts: readonly Expression[], join: (pair: Expression[]) => Expression): Expression {
  if (parts.length === 1) return parts[0]!;
  const half = Math.ceil(parts.length / 2);
  return join([balanced(parts.slice(0, half), join), balanced(parts.slice(half), join)]);
}
