import type { AggregatePlace } from '../../expression/sql/aggregates';
import { functionIn, type Aggregates } from '../../schema/aggregates';
import type { GraphNode } from '../../schema/graph';
import { aggregateFields } from './aggregates';
import { partitionBy } from './ranks';
import { extended } from './relation';
import type { ScriptWriter } from './script-writer';
import { lines, sql } from './text';
import { clocked } from './time';

/** A node that adds aggregates to each row. With no `frame`, they are over all rows so far. */
export function writeOver(
  script: ScriptWriter,
  node: GraphNode,
  place: AggregatePlace,
  frame?: string,
): void {
  const [input, time] = clocked(script, node, script.inputsOf(node)[0]!);
  const specs = node.settings.aggregates as Aggregates;
  const ordered = sql`${partitionBy(input.key)}ORDER BY ${time.sql}`;
  const framed = frame === undefined ? ordered : sql`${ordered} ${frame} PRECEDING AND CURRENT ROW`;
  const takesFrame = ({ fn, expression = '' }: Aggregates[number]): boolean =>
    fn !== 'sql' || functionIn(expression) !== 'ROW_NUMBER';
  const isNamed = specs.filter(takesFrame).length > 1;
  const fields = aggregateFields(script, node, input, place, (spec) =>
    takesFrame(spec) && isNamed ? ' OVER w' : sql` OVER (${takesFrame(spec) ? framed : ordered})`,
  );
  script.view(node, extended(input, fields), (select) =>
    lines(select(), `FROM ${input.from}`, isNamed && sql`WINDOW w AS (${framed})`),
  );
}
