import { BadInput } from '../../base/problem';
import { BIGINT } from '../../expression/sql/types';
import type { GraphNode } from '../../schema/graph';
import type { RankSettings, SortKey } from '../../schema/ranks';
import { extended, termAt, type Relation, type Shape, type SortTerm } from './relation';
import type { ScriptWriter } from './script-writer';
import { Column, freeName, joined, lines, listOf, sql, type Sql, type Term } from './text';
import { clocked, PROCTIME } from './time';

export function sortTerms({ record }: Shape, keys: readonly SortKey[]): SortTerm[] {
  return keys.map(({ field, descending, nullsFirst = !descending }) => {
    const nulls = nullsFirst === descending ? ` NULLS ${nullsFirst ? 'FIRST' : 'LAST'}` : '';
    return { term: termAt(record, field), way: (descending ? ' DESC' : '') + nulls };
  });
}

export function orderBy(order: readonly SortTerm[]): Sql {
  return sql`ORDER BY ${joined(
    order.map(({ term, way }) => [term.sql, way]),
    ', ',
  )}`;
}

export function partitionBy(key: readonly Term[] = []): Sql {
  return key.length > 0 ? sql`PARTITION BY ${listOf(key)} ` : '';
}

/** The rows that ROW_NUMBER puts within some places. */
export function writeRank(
  script: ScriptWriter,
  node: GraphNode,
  input: Relation,
  {
    partition = input.key,
    order,
    part,
  }: { partition?: readonly Term[]; order: readonly SortTerm[]; part?: string },
  { n, from, rankAs }: Pick<RankSettings, 'n' | 'from'> & { rankAs?: string } = { n: 1, from: 1 },
): Relation {
  const rank = new Column(freeName('row_num', new Set(input.names)), BIGINT);
  const places = from === n ? `= ${n}` : from === 1 ? `<= ${n}` : `BETWEEN ${from} AND ${n}`;
  return script.view(
    node,
    rankAs === undefined ? input : extended(input, [[rankAs, rank]]),
    (select) =>
      lines(
        select(),
        'FROM (',
        sql`  SELECT *, ROW_NUMBER() OVER (${partitionBy(partition)}${orderBy(order)}) AS ${rank}`,
        `  FROM ${input.from}`,
        ')',
        sql`WHERE ${rank} ${places}`,
      ),
    { part },
  );
}

/** A key's one row: the first or the last by a node's time. */
export function writeOneRow(
  script: ScriptWriter,
  node: GraphNode,
  which: 'first' | 'last',
  byEventTime: boolean,
): void {
  const given = script.inputsOf(node)[0]!;
  // Where rows change, Flink takes a PROCTIME() in the ORDER BY for a constant.
  const [input, term] =
    byEventTime || node.inputs[0]!.stream.changesFrom
      ? clocked(script, node, given, byEventTime ? 'event' : 'processing')
      : [given, PROCTIME];
  writeRank(script, node, input, { order: [{ term, way: which === 'last' ? ' DESC' : '' }] });
}

/** The columns by which SQL tells the window of an input's records. */
export function windowOf(node: GraphNode, { window }: Shape): NonNullable<Shape['window']> {
  if (window) return window;
  const message =
    'In SQL this goes by window_start and window_end, and its input has none. Put Assign windows, or a window, before it.';
  throw new BadInput({ node: node.id, message });
}
