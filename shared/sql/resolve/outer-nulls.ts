import { partsOf, type Syntax } from '../../expression/sql/syntax';
import type { Condition } from './conditions';
import { testOf } from './join-steps';
import { columnTerm, type Relation, type Term } from './relation';
import type { Scope } from './scope';

/** Flink writes the second with an OR. */
const CHOICES = ['OR', 'IS DISTINCT FROM'];

/**
 * Flink plans a subquery that reads an outer column under an OR as a join on all the outer columns that it reads.
 * So a row with a NULL in one of them finds no match, whatever the conditions say. Gives the tests for that.
 */
export function outerNullTests(on: readonly Condition[], { columns }: Relation): Term[] {
  const outerIn = (part: Syntax, scope: Scope): number[] => {
    const found = scope.find(part);
    if (!found) return partsOf(part).flatMap((inner) => outerIn(inner, scope));
    return found.column < columns.length ? [found.column] : [];
  };
  const chooses = (part: Syntax, scope: Scope): boolean =>
    part.kind === 'call' && CHOICES.includes(part.name)
      ? outerIn(part, scope).length > 0
      : partsOf(part).some((inner) => chooses(inner, scope));
  if (!on.some(({ syntax, scope }) => chooses(syntax, scope))) return [];
  const read = new Set(on.flatMap(({ syntax, scope }) => outerIn(syntax, scope)));
  return Array.from(read, (column) => testOf(columnTerm(columns, column), ' IS NOT NULL'));
}
