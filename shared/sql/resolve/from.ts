import { count } from '../../base/words';
import { ownLimit, refusalAt, type NameSyntax, type Syntax } from '../../expression/sql/syntax';
import type { Alias, From, Join, Query, Word } from '../parse/syntax';
import type { Catalog } from './catalog';
import { conditionsOf, resolveJoin, type Condition } from './join';
import { RANKS, topN } from './over';
import { columnsIn, type Column, type Relation } from './relation';
import { FromScope } from './scope';
import { refuseRepeats } from './table';
import { allOf, type Terms } from './terms';
import { resolveUnnest, unnestedColumns } from './unnest';
import { resolveWindows } from './windows';

/** What a query is resolved in. */
export interface Context {
  catalog: Catalog;
  terms: Terms;
  /** Those of the WITH clauses around it. */
  views: ReadonlyMap<string, Relation>;
  owner: string;
  query(query: Query, context: Context): Relation;
}

interface Scoped {
  relation: Relation;
  scope: FromScope;
}

export function renamed(
  columns: readonly Column[],
  names: readonly Word[] | undefined,
  within: Word,
): Column[] {
  if (!names) return [...columns];
  refuseRepeats(names, within.text);
  if (names.length === columns.length)
    return columns.map((column, index) => ({ ...column, name: names[index]!.text }));
  throw refusalAt(
    within,
    `${within.text} has ${count(columns.length, 'column')}, but this names ${names.length}.`,
  );
}

function scopeFor(columns: readonly Column[], alias: Alias | undefined, path: string[] = []): FromScope {
  return alias
    ? FromScope.of(renamed(columns, alias.columns, alias.name), [alias.name.text])
    : FromScope.of(columns, path);
}

function resolveOne(from: Exclude<From, Join>, context: Context): Scoped {
  const { catalog, views, owner } = context;
  const scoped = (relation: Relation, path?: string[]): Scoped => ({
    relation,
    scope: scopeFor(relation.columns, from.alias, path),
  });
  switch (from.kind) {
    case 'table': {
      const { name, hints } = from;
      const view = name.path.length === 1 ? views.get(name.path[0]!) : undefined;
      const entry = view ? { view } : catalog.get(name);
      if ('view' in entry) {
        if (hints[0]) throw refusalAt(hints[0], 'Only a table takes OPTIONS, and this is a view.');
        return scoped(entry.view, catalog.pathOf(name));
      }
      const { table } = entry;
      const columns = table.columns.map(({ name: own, type, time }) => ({ name: own, type, time }));
      return scoped({ kind: 'scan', table, hints, columns, at: name, owner }, catalog.pathOf(name));
    }
    case 'query':
      return scoped(context.query(from.query, context));
    case 'windows': {
      const { relation, scope } = resolveFrom(from.input, undefined, context);
      return scoped(resolveWindows(from, relation, scope, owner));
    }
    case 'unnest':
      throw ownLimit(from, 'an UNNEST that is not joined to a table');
  }
}

/** USING (id) is an equality, and one column in the place of two. */
function withUsing(left: FromScope, right: FromScope, join: Join): [FromScope, Condition[]] {
  const scope = left.beside(right, join.right);
  const pairs = (join.using ?? []).map(({ text, from, to }) => {
    const name = (): NameSyntax => ({ kind: 'name', path: [text], from, to });
    const columns = [left.column(name()).column, left.columns.length + right.column(name()).column];
    const operands: Syntax[] = [name(), name()];
    const syntax: Syntax = { kind: 'call', name: '=', operands, from, to };
    const find = (part: Syntax): ReturnType<FromScope['find']> =>
      operands.includes(part) ? { column: columns[operands.indexOf(part)]!, members: [] } : undefined;
    return { columns, condition: { syntax, scope: { columns: scope.columns, find }, clause: 'USING' } };
  });
  const shared = pairs.flatMap(({ columns }) => columns);
  const visible = [
    ...pairs.map(({ columns }) => columns[0]!),
    ...scope.visible.filter((each) => !shared.includes(each)),
  ];
  return [new FromScope(scope.columns, scope.ranges, visible), pairs.map(({ condition }) => condition)];
}

/** Whether a column is the rank that an OVER gave, which Flink plans otherwise once it is filtered by. */
function isRank(relation: Relation, column: number | undefined): boolean {
  if (column === undefined) return false;
  if (relation.kind === 'filter') return isRank(relation.input, column);
  if (relation.kind === 'project') return isRank(relation.input, relation.terms[column]!.column);
  const call = relation.kind === 'over' ? relation.calls[column - relation.input.columns.length] : undefined;
  return RANKS.includes(String(call?.pieces[0]).toUpperCase());
}

/** A FROM clause with its WHERE, which may hold the conditions of its joins. */
export function resolveFrom(
  from: From,
  where: { value: Syntax; from: number; to: number } | undefined,
  context: Context,
): Scoped {
  const { terms, owner } = context;
  const joins: Join[] = [];
  let first = from;
  for (; first.kind === 'join'; first = first.left) joins.unshift(first);
  let { relation, scope } = resolveOne(first, context);

  const conditions = new Set<Condition>();
  const steps = joins.map((join): ((left: Relation) => Relation) => {
    const { right } = join;
    let step: (left: Relation) => Relation;
    let rightScope: FromScope;
    if (right.kind === 'unnest') {
      const of = terms.of(right.value, scope);
      rightScope = scopeFor(unnestedColumns(right, of), right.alias);
      step = (left) => resolveUnnest(join, right, left, of, rightScope.columns, owner);
    } else {
      const resolved = resolveFrom(right, undefined, context);
      rightScope = resolved.scope;
      step = (left) => resolveJoin(join, [left, resolved.relation], conditions, terms, owner);
    }
    const [both, equalities] = withUsing(scope, rightScope, join);
    scope = both;
    if (join.on) terms.condition(join.on, scope, 'ON');
    const isTrue = join.on?.kind === 'literal' && join.on.text === 'TRUE';
    for (const each of [...equalities, ...conditionsOf(isTrue ? undefined : join.on, scope, 'ON')])
      conditions.add(each);
    return step;
  });
  if (where) terms.condition(where.value, scope, 'WHERE');
  for (const each of conditionsOf(where?.value, scope, 'WHERE')) conditions.add(each);
  for (const step of steps) relation = step(relation);
  scope = new FromScope(
    relation.columns.map((column, index) => ({ ...column, name: scope.columns[index]!.name })),
    scope.ranges,
    scope.visible,
  );

  const rest = [...conditions];
  if (rest.length === 0) return { relation, scope };
  const tests = rest.map((condition) => {
    if (condition.clause === 'USING')
      throw refusalAt(condition.syntax, 'The two columns of this name have types that cannot be compared.');
    const term = terms.of(condition.syntax, condition.scope);
    if (columnsIn(term).some((column) => isRank(relation, column))) throw topN(condition.syntax);
    return term;
  });
  const { clause } = rest.at(-1)!;
  const at = clause === 'WHERE' ? where! : { from: rest[0]!.syntax.from, to: rest.at(-1)!.syntax.to };
  return {
    relation: {
      kind: 'filter',
      input: relation,
      where: allOf(tests),
      clause,
      columns: relation.columns,
      at,
      owner,
    },
    scope,
  };
}
