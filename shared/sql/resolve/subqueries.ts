// Subqueries in expressions, as the joins that Flink makes of them.

import { count } from '../../base/words';
import { ownLimit, refusalAt, type CallSyntax, type Syntax } from '../../expression/sql/syntax';
import { foreseen } from '../optimise/joins';
import type { Clause, Item, Query } from '../parse/syntax';
import { conditionsOf, filtered, partsOfAnd, passed, withParts } from './conditions';
import { hasAsOf, outerScopeOf, resolveSubquery, type Subquery } from './correlation';
import type { Context } from './from';
import { isAggregate, partsWhere, type Grouped } from './grouping';
import { refuseUnlike } from './join';
import { joinOf, shifted, testOf, type Equality, type JoinType, type Sides } from './join-steps';
import { holdsPrimaryKey } from './primary-key';
import { outerNullTests } from './outer-nulls';
import { columnTerm, type NamedTerm, type Relation, type Term } from './relation';
import type { Scope } from './scope';

type Place = Pick<Relation, 'at' | 'owner'>;
type QuerySyntax = Extract<Syntax, { kind: 'query' }>;

/** `[NOT] EXISTS (query)`, or with `values`, `[NOT] IN (query)`. */
interface Test {
  query: QuerySyntax;
  values?: Syntax[];
  negated: boolean;
}

const ALL_ROWS: NamedTerm = { pieces: ['COUNT(*)'], type: { kind: 'BIGINT' }, name: 'all_rows' };

function testIn(syntax: Syntax): Test | undefined {
  if (syntax.kind !== 'call') return undefined;
  const [first, second, third] = syntax.operands;
  if (syntax.name === 'NOT') {
    const test = testIn(first!);
    return test && { ...test, negated: !test.negated };
  }
  if (syntax.name === 'EXISTS' && first?.kind === 'query') return { query: first, negated: false };
  if (syntax.name !== 'IN' || second?.kind !== 'query' || third) return undefined;
  const values = first!.kind === 'call' && first!.name === 'ROW' ? first!.operands : [first!];
  return { query: second, values, negated: false };
}

function clauseOf({ values, negated }: Test): string {
  return `${negated ? 'NOT ' : ''}${values ? 'IN' : 'EXISTS'}`;
}

/** What an IN compares: each of its values with a column of its query. */
function pairsOf(
  { query, values }: Test,
  { relation, width }: Subquery,
  scope: Scope,
  { terms }: Context,
): Sides<Term>[] {
  if (values && values.length !== width)
    throw refusalAt(
      query,
      `This IN compares ${count(values.length, 'value')} with a query of ${count(width, 'column')}. Select as many as it compares.`,
    );
  return (values ?? []).map((value, index) => {
    const pair: Sides<Term> = [terms.of(value, scope), columnTerm(relation.columns, index)];
    refuseUnlike(pair, value);
    return pair;
  });
}

/** Flink takes an aggregate with no GROUP BY to have its row, even when no row went into it. */
function refuseOneRow({ query, values }: Test, { isOneRow }: Subquery): void {
  if (!values && isOneRow)
    throw ownLimit(
      query,
      'an EXISTS of an aggregate with no GROUP BY',
      'Such a query always has a row. Compare its value.',
    );
}

function termsOf({ columns }: Relation): NamedTerm[] {
  return columns.map(({ name }, index) => ({ ...columnTerm(columns, index), name }));
}

function grouped(input: Relation, keys: NamedTerm[], calls: NamedTerm[], place: Place): Relation {
  const columns = [...keys, ...calls].map(({ name, type }) => ({ name, type }));
  return { kind: 'group', input, keys, calls, columns, ...place };
}

/** The rows that pass a test which is a whole condition: a semi or an anti join. */
function passing(
  { relation: left, scope }: Grouped,
  outer: Scope,
  test: Test,
  at: Syntax,
  context: Context,
): Relation {
  const subquery = resolveSubquery(test.query, outer, context);
  const { relation: right } = subquery;
  refuseOneRow(test, subquery);
  const place = { at, owner: context.owner };
  const join = { type: test.negated ? 'ANTI' : 'SEMI', clause: clauseOf(test), ...place } as const;
  const on = subquery.ties(left, right);
  if (!test.values && on.length === 0) {
    // Flink sums up all the rows in one, which changes.
    const any = grouped(right, [], [{ pieces: ['MIN(1)'], type: { kind: 'INT' }, name: 'found' }], place);
    const found = shifted(columnTerm(any.columns, 0), left.columns.length);
    return joinOf({ ...join, sides: [left, any], tests: [testOf(found, ' IS NOT NULL')] });
  }
  const pairs = pairsOf(test, subquery, scope, context);
  const known = outerNullTests(on, left);
  // Beside a temporal or lookup join Flink groups the subquery first, and NOT IN waits for its count.
  const groups = hasAsOf(left) || hasAsOf(right);
  if (!test.negated) {
    const keys = groups ? grouped(right, termsOf(right), [], place) : right;
    return joinOf({
      ...join,
      sides: [left, keys],
      on,
      tests: known,
      equal: pairs.map((terms) => ({ terms })),
    });
  }
  const waiting = groups
    ? joinOf({
        ...place,
        type: 'SEMI',
        clause: 'SUBQUERY',
        sides: [left, grouped(right, [], [ALL_ROWS], place)],
      })
    : left;
  // NOT IN is not true of a NULL, nor beside one, so a NULL counts as a match.
  const tests = pairs.map(([value, own]) => {
    const column = shifted(own, left.columns.length);
    return testOf(value, ' = ', column, ' OR ', value, ' IS NULL OR ', column, ' IS NULL');
  });
  return joinOf({ ...join, sides: [waiting, right], on, tests: [...tests, ...known] });
}

/** A query whose one value is computed from aggregates alone, as one that selects those. Any other is left as it is. */
function aggregatesApart(query: Query): { query: Query; value?: Syntax; calls: CallSyntax[] } {
  const [item, other] = query.kind === 'select' && !query.groups && !query.having ? query.items.value : [];
  if (query.kind !== 'select' || item?.kind !== 'one' || other) return { query, calls: [] };
  const isInput = (part: Syntax): part is Syntax =>
    isAggregate(part) || part.kind === 'name' || part.kind === 'query';
  const calls = partsWhere(item.value, isInput);
  if (calls.length === 0 || !calls.every(isAggregate)) return { query, calls: [] };
  const items = calls.map((value): Item => {
    const { from, to } = value;
    return { kind: 'one', value, as: { text: value.name.toLowerCase(), from, to }, from, to };
  });
  return { query: { ...query, items: { ...query.items, value: items } }, value: item.value, calls };
}

/** Adds the value of each subquery to some rows, as a further column. */
class Values {
  private readonly places = new Map<Syntax, number>();

  constructor(
    private relation: Relation,
    private readonly scope: Scope,
    private readonly outer: Scope,
    private readonly context: Context,
  ) {}

  of(values: readonly Syntax[]): Grouped {
    const isSubquery = (part: Syntax): part is Syntax => part.kind === 'query' || testIn(part) !== undefined;
    const { places, scope } = this;
    for (const part of values.flatMap((value) => partsWhere(value, isSubquery))) {
      const test = testIn(part);
      const value = !test
        ? this.scalar(part as QuerySyntax)
        : test.values
          ? this.among(test, part)
          : this.exists(test, part);
      places.set(part, value.column ?? this.add(value, part));
    }
    if (places.size === 0) return { relation: this.relation, scope };
    const find: Scope['find'] = (part) =>
      places.has(part) ? { column: places.get(part)!, members: [] } : scope.find(part);
    const columns = this.relation.columns.map((column, index) => scope.columns[index] ?? column);
    return { relation: this.relation, scope: { columns, find } };
  }

  private scalar(syntax: QuerySyntax): Term {
    const { terms, owner } = this.context;
    const { query, value, calls } = aggregatesApart(syntax.query as Query);
    const subquery = resolveSubquery({ ...syntax, query }, this.outer, this.context);
    const { relation, width, isOneRow } = subquery;
    if (!value && width !== 1)
      throw refusalAt(syntax, `As a value, a subquery must have one column, and this has ${width}.`);
    const tied = termsOf(relation)
      .slice(width)
      .map(({ column }) => column);
    if (!isOneRow && !(subquery.isKeyed && holdsPrimaryKey(relation, tied)))
      throw ownLimit(
        syntax,
        'a subquery as a value, if it may have several rows',
        'Compare its whole primary key, aggregate it with no GROUP BY, or write a LEFT JOIN.',
      );
    if (!value) return this.join('LEFT', relation, syntax, { subquery })[0]!;
    const find: Scope['find'] = (part) =>
      isAggregate(part) ? { column: calls.indexOf(part), members: [] } : undefined;
    const term = terms.of(value, { columns: relation.columns, find });
    if (relation.columns.length === width) {
      const columns = [{ name: 'subquery', type: term.type }];
      const computed: Relation = {
        kind: 'project',
        input: relation,
        terms: [term],
        columns,
        at: syntax,
        owner,
      };
      return this.join('LEFT', term.column === undefined ? computed : relation, syntax, {})[0]!;
    }
    // For a key that has no group, a count is 0, any other aggregate is NULL, and the value is computed from those.
    const results = this.join('LEFT', relation, syntax, { subquery }).map((result, index) =>
      calls[index]?.name === 'COUNT' ? { ...testOf('COALESCE(', result, ', 0)'), type: result.type } : result,
    );
    const pieces = term.pieces.flatMap((piece) =>
      typeof piece === 'number' ? results[piece]!.pieces : piece,
    );
    return results[term.column ?? -1] ?? { pieces, type: term.type };
  }

  private exists(test: Test, at: Syntax): Term {
    const subquery = resolveSubquery(test.query, this.outer, this.context);
    refuseOneRow(test, subquery);
    const { relation, width, isKeyed } = subquery;
    if (!isKeyed) throw this.limit(at, 'an EXISTS that is correlated by anything but equalities');
    const keys = termsOf(relation).slice(width);
    const found: NamedTerm = { pieces: ['TRUE'], type: { kind: 'BOOLEAN' }, name: 'found' };
    const [key] = this.join(
      'LEFT',
      grouped(relation, keys.length > 0 ? keys : [found], [], this.placeOf(at)),
      at,
      {
        subquery,
      },
    );
    return testOf(key!, test.negated ? ' IS NULL' : ' IS NOT NULL');
  }

  /** Whether a NULL is among its rows, and whether it has any, takes a join of its own. */
  private among(test: Test, at: Syntax): Term {
    const subquery = resolveSubquery(test.query, this.outer, this.context);
    const { relation } = subquery;
    const [[value, own]] = pairsOf(test, subquery, this.scope, this.context) as [Sides<Term>];
    if (relation.columns.length > 1) throw this.limit(at, 'an IN that is correlated, or of several columns');
    const counts = [ALL_ROWS, { pieces: ['COUNT(', 0, ')'], type: ALL_ROWS.type, name: 'not_null' }];
    const [all, notNull] = this.join(
      'INNER',
      grouped(relation, [], counts, this.placeOf(at)),
      at,
      {},
    ) as Sides<Term>;
    const [match] = this.join('LEFT', grouped(relation, termsOf(relation), [], this.placeOf(at)), at, {
      equal: [{ terms: [value, own] }],
    });
    const [yes, no] = test.negated ? ['FALSE', 'TRUE'] : ['TRUE', 'FALSE'];
    return testOf(
      'CASE WHEN ',
      all,
      ` = 0 THEN ${no} WHEN `,
      match!,
      ` IS NOT NULL THEN ${yes} WHEN `,
      value,
      ' IS NOT NULL AND ',
      notNull,
      ' = ',
      all,
      ` THEN ${no} END`,
    );
  }

  private limit(at: Syntax, what: string): Error {
    return ownLimit(
      at,
      `${what}, inside another expression`,
      'It runs as a whole condition of WHERE or HAVING, or between ANDs.',
    );
  }

  private placeOf(at: Syntax): Place {
    return { at, owner: this.context.owner };
  }

  /** Gives the columns that it adds. */
  private join(
    type: JoinType,
    right: Relation,
    at: Syntax,
    { subquery, equal = [] }: { subquery?: Subquery; equal?: Equality[] },
  ): Term[] {
    const left = this.relation;
    const on = subquery?.ties(left, right) ?? [];
    this.relation = joinOf({
      type,
      sides: [left, right],
      on,
      equal,
      clause: 'SUBQUERY',
      at,
      owner: this.context.owner,
    });
    return termsOf(this.relation).slice(left.columns.length);
  }

  private add(value: Term, at: Syntax): number {
    const input = this.relation;
    const columns = [...input.columns, { name: 'subquery', type: value.type }];
    this.relation = {
      kind: 'project',
      input,
      terms: [...termsOf(input), value],
      columns,
      at,
      owner: this.context.owner,
    };
    return input.columns.length;
  }
}

/** With a column for each subquery in some expressions. */
export function withSubqueries(
  { relation, scope }: Grouped,
  values: readonly Syntax[],
  context: Context,
): Grouped {
  const step = new Values(relation, scope, outerScopeOf({ relation, scope }), context).of(values);
  return step.relation === relation ? step : { ...step, relation: foreseen(step.relation, context.terms) };
}

/** The rows that pass a WHERE or a HAVING. They may have further columns. */
export function withConditions(
  { relation, scope }: Grouped,
  clause: Clause<Syntax>,
  keyword: string,
  context: Context,
): Relation {
  const { terms, owner } = context;
  const outer = outerScopeOf({ relation, scope });
  let rows = relation;
  const others = partsOfAnd(clause.value).map((part) => {
    const test = testIn(part);
    if (test) rows = passing({ relation: rows, scope }, outer, test, part, context);
    return test ? passed(part) : part;
  });
  const step = new Values(rows, scope, outer, context).of(others);
  const conditions = conditionsOf(
    withParts(clause.value, others),
    step.scope,
    { keyword, at: clause, owner },
    terms,
  );
  return filtered(step.relation, conditions, terms);
}
