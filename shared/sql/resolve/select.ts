import type { TextRange } from '../../base/problem';
import { refusalAt, type NameSyntax, type OrderSyntax, type Syntax } from '../../expression/sql/syntax';
import { typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import type { Item, Select } from '../parse/syntax';
import { conditionsOf, filtered } from './conditions';
import type { Context } from './from';
import { resolveRows } from './rows';
import { distinctOf, isAggregate, partsWhere, resolveGrouping, type Grouped } from './grouping';
import { isOver, resolveOver, wholeWindow } from './over';
import { isProcTime, type Column, type Relation, type Term } from './relation';
import type { Found, FromScope, Scope } from './scope';
import { withConditions, withSubqueries } from './subqueries';

/** One column of a result. */
interface Output {
  syntax: Syntax;
  name: string;
}

/** Lets a `*` be a list of names like any other, each of which knows its column. */
class StarScope implements Scope {
  readonly columns: readonly Column[];
  private readonly starred = new Map<Syntax, Found>();

  constructor(private readonly from: FromScope) {
    this.columns = from.columns;
  }

  find(part: Syntax): Found | undefined {
    return this.starred.get(part) ?? this.from.find(part);
  }

  expand({ of, from, to }: TextRange & { of?: NameSyntax }): Output[] {
    const meant = this.meant(of);
    for (const { columns } of this.from.ranges) {
      const own = meant.filter(({ column, members }) => members.length === 0 && columns.includes(column));
      const names = own.map(({ column }) => this.columns[column]!.name);
      const twice = names.find((name, index) => names.indexOf(name) < index);
      if (twice)
        throw refusalAt(
          { from, to },
          `Two of these columns are called ${sqlName(twice)}. Give one another name with AS.`,
        );
    }
    return meant.map((found) => {
      const name = found.members.at(-1) ?? this.columns[found.column]!.name;
      const syntax: Syntax = { kind: 'name', path: [name], from, to };
      this.starred.set(syntax, found);
      return { syntax, name };
    });
  }

  private meant(of: NameSyntax | undefined): Found[] {
    const columns = of ? this.from.rangeNamed(of.path)?.columns : this.from.visible;
    if (columns) return columns.map((column) => ({ column, members: [] }));
    const { column, members } = this.from.column(of!);
    const type = members.reduce(
      (outer, member) =>
        (outer.kind === 'ROW' && outer.fields.find(({ name }) => name === member)?.type) || outer,
      this.columns[column]!.type,
    );
    if (type.kind !== 'ROW')
      throw refusalAt(of!, `Only a table or a ROW has columns, and this is ${typeText(type)}.`);
    return type.fields.map(({ name }) => ({ column, members: [...members, name] }));
  }
}

function outputsOf(items: readonly Item[], scope: StarScope): Output[] {
  const outputs: Output[] = [];
  for (const item of items) {
    if (item.kind === 'all') {
      outputs.push(...scope.expand(item));
      continue;
    }
    const { value, as } = item;
    if (value.kind === 'literal' && value.form === 'NULL')
      throw refusalAt(
        value,
        'Flink needs to know the type of a NULL. Write CAST(NULL AS STRING), or another type.',
      );
    const own = value.kind === 'name' ? value.path.at(-1) : value.kind === 'member' ? value.name : undefined;
    outputs.push({ syntax: value, name: as?.text ?? own ?? `EXPR$${outputs.length}` });
  }
  return outputs;
}

/** A column stays a time attribute, or a window's, only if it is passed on as it is. */
export function projected(
  input: Relation,
  terms: Term[],
  names: readonly string[],
  at: TextRange,
  owner: string,
): Relation {
  const columns = terms.map((term, index): Column => {
    const { column, type } = term;
    const own =
      column === undefined
        ? { type, time: isProcTime(term) ? ('processing' as const) : undefined }
        : input.columns[column]!;
    return { ...own, name: names[index]! };
  });
  return { kind: 'project', input, terms, columns, at, owner };
}

function refuseAggregates(syntax: Syntax | undefined, clause: string, cure: string): void {
  const [found] = syntax
    ? partsWhere(syntax, (part): part is Syntax => isAggregate(part) || isOver(part))
    : [];
  if (found) throw refusalAt(found, `An aggregate cannot stand in ${clause}. ${cure}`);
}

/** An alias cannot be read before the SELECT that gives it, which surprises those who come from other databases. */
function refuseAliases(syntax: Syntax, { items }: Select, { columns }: Scope): void {
  for (const name of partsWhere(syntax, (part) => part.kind === 'name')) {
    const [word] = name.path;
    const isAlias = items.value.some((item) => item.kind === 'one' && item.as?.text === word);
    if (isAlias && name.path.length === 1 && !columns.some((column) => column.name === word))
      throw refusalAt(
        name,
        `${sqlName(word!)} is an alias of this SELECT, which Flink does not let its other clauses read. Repeat the expression here.`,
      );
  }
}

/** QUALIFY is a WHERE after the OVER, and may read the aliases of its SELECT. */
function qualified(
  { relation, scope }: Grouped,
  qualify: NonNullable<Select['qualify']>,
  outputs: readonly Output[],
  { terms, owner }: Context,
): Grouped {
  if (relation.kind !== 'over')
    throw refusalAt(qualify, 'QUALIFY needs a call with an OVER. Write WHERE or HAVING.');
  const find: Scope['find'] = (part) => {
    const aliased =
      part.kind === 'name' &&
      outputs.find(({ name, syntax }) => isOver(syntax) && name === part.path.join('.'));
    return scope.find(aliased ? aliased.syntax : part);
  };
  const conditions = conditionsOf(
    qualify.value,
    { columns: scope.columns, find },
    { keyword: 'QUALIFY', at: qualify, owner },
    terms,
  );
  return { relation: filtered(relation, conditions, terms), scope };
}

/** `more` are expressions that an ORDER BY needs, as further columns. */
export function resolveSelect(select: Select, context: Context, more: readonly OrderSyntax[] = []): Relation {
  const { terms, owner } = context;
  const { items, where, groups, having, qualify } = select;
  refuseAggregates(where?.value, 'WHERE', 'Put the condition in HAVING, or in a query around this one.');
  for (const group of groups?.value ?? [])
    refuseAggregates(group, 'GROUP BY', 'Group in a query around this one.');
  const from = resolveRows(select, context);
  for (const syntax of [...(groups?.value ?? []), ...(having ? [having.value] : [])])
    refuseAliases(syntax, select, from.scope);

  const written = new StarScope(from.scope);
  const outputs = [
    ...outputsOf(items.value, written),
    ...more.map(({ value }) => ({ syntax: value, name: 'sort_key' })),
  ];
  const selected = outputs.map(({ syntax }) => syntax);
  const overs = [...selected, ...(qualify ? [qualify.value] : [])].flatMap((syntax) =>
    partsWhere(syntax, isOver),
  );
  const inWindows = overs
    .map(({ over }) => wholeWindow(over, select))
    .flatMap(({ partition, order }) => [...partition, ...order.map(({ value }) => value)]);
  const calls = [...selected, ...inWindows, ...(having ? [having.value] : [])].flatMap((syntax) =>
    partsWhere(syntax, isAggregate),
  );

  let step: Grouped = { relation: from.relation, scope: written };
  const aggregates = groups !== undefined || having !== undefined || calls.length > 0;
  const isPlain = !aggregates && overs.length === 0;
  if (aggregates || (select.distinct && isPlain)) {
    const keys = aggregates ? (groups?.value ?? []) : selected;
    step = resolveGrouping(
      { select, groups: keys, calls, at: groups ?? calls[0] ?? items, owner },
      step,
      terms,
    );
  }
  if (having) step = { ...step, relation: withConditions(step, having, 'HAVING', context) };
  if (overs.length > 0) step = resolveOver(select, overs, step, written, terms, owner);
  if (qualify) step = qualified(step, qualify, outputs, context);
  step = withSubqueries(step, selected, context);
  const values = selected.map((syntax) => terms.of(syntax, step.scope));
  const result = projected(
    step.relation,
    values,
    outputs.map(({ name }) => name),
    items,
    owner,
  );
  return select.distinct && !isPlain ? distinctOf(result, items) : result;
}
