import { shapeOf, type Syntax } from '../../expression/sql/syntax';
import { commonType } from '../../expression/sql/types';
import { allOf, type Condition } from '../resolve/conditions';
import { refuseUnlike } from '../resolve/join';
import { shifted, testOf, type Equality, type Sides } from '../resolve/join-steps';
import { columnsIn, type NamedTerm, type RelationOf, type Term } from '../resolve/relation';
import { castTo, type Terms } from '../resolve/terms';

function operandsOf(syntax: Syntax | undefined, name: string): Syntax[] | undefined {
  return syntax?.kind === 'call' && syntax.name === name ? syntax.operands : undefined;
}

/** `a IS NOT DISTINCT FROM b`, or its long form, `a = b OR (a IS NULL AND b IS NULL)`. */
function nullSafeOperands(syntax: Syntax): Syntax[] | undefined {
  const short = operandsOf(operandsOf(syntax, 'NOT')?.[0], 'IS DISTINCT FROM');
  const either = operandsOf(syntax, 'OR');
  if (either?.length !== 2) return short;
  const [equal, nulls] = ['=', 'AND'].map((name) =>
    either.map((part) => operandsOf(part, name)).find(Boolean),
  );
  const said = (parts: readonly Syntax[]): string =>
    JSON.stringify(parts.map((part) => shapeOf(part)).sort());
  const tested = nulls?.map((part) => operandsOf(part, 'IS NULL')?.[0] ?? part);
  return equal && tested && said(equal) === said(tested) ? equal : undefined;
}

function equalityIn({ syntax, scope }: Condition, split: number, terms: Terms): Equality | undefined {
  const plain = operandsOf(syntax, '=');
  const both = (plain ?? nullSafeOperands(syntax) ?? []).map((operand) => terms.of(operand, scope));
  const [left, right] = [true, false].map((isLeft) =>
    both.find(
      (term) => columnsIn(term).length > 0 && columnsIn(term).every((each) => each < split === isLeft),
    ),
  );
  return left && right && { terms: [left, shifted(right, -split)], nullSafe: !plain };
}

/** A join's conditions, as the equalities between its sides and the rest. */
export interface Conditions {
  equal: Equality[];
  rest: Condition[];
}

export function sortedConditions({ sides, equal, on }: RelationOf<'join'>, terms: Terms): Conditions {
  const found = on.map((condition) => equalityIn(condition, sides[0].columns.length, terms));
  for (const [index, each] of found.entries()) if (each) refuseUnlike(each.terms, on[index]!.syntax);
  return {
    equal: [...equal, ...found.filter((each) => each !== undefined)],
    rest: on.filter((_, index) => !found[index]),
  };
}

/** Whole numbers and texts are equal as they are, whatever their declared size. */
function ofOneType(pair: Sides<Term>): readonly Term[] {
  if (pair.every(({ type }) => /INT$|STRING/.test(type.kind))) return pair;
  return pair.map((term) => castTo(term, commonType(pair.map(({ type }) => type))!));
}

type Keyed = Omit<RelationOf<'regularJoin'>, 'kind'>;

/** What every kind of join has: the equalities as its keys, and one condition for all else. */
export function keyed(join: RelationOf<'join'>, { equal, rest }: Conditions, terms: Terms): Keyed {
  const { type, sides, clause, keywords, hints, columns, at, owner } = join;
  const keysOf = (side: 0 | 1): NamedTerm[] =>
    equal.map((each) => {
      const term = ofOneType(each.terms)[side]!;
      return { ...term, name: sides[side].columns[term.column ?? -1]?.name ?? 'join_key' };
    });
  const tests = [...join.tests, ...(rest.length > 0 ? [allOf(rest, terms)] : [])];
  const where = tests.length > 1 ? testOf(...tests.flatMap((test) => [' AND ', test]).slice(1)) : tests[0];
  const nullSafe = equal.flatMap((each, index) => (each.nullSafe ? index : []));
  return {
    type,
    sides,
    clause,
    keywords,
    hints,
    keys: [keysOf(0), keysOf(1)],
    nullSafe,
    where,
    columns,
    at,
    owner,
  };
}
