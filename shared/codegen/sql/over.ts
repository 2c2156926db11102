import type { AggregatePlace } from '../../expression/sql/aggregates';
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
  const rows = frame === undefined ? '' : ` ${frame} PRECEDING AND CURRENT ROW`;
  script.view(node, extended(input, aggregateFields(node, input, place, ' OVER w')), (select) =>
    lines(
      select(),
      `FROM ${input.from}`,
      sql`WINDOW w AS (${partitionBy(input.key)}ORDER BY ${time.sql}${rows})`,
    ),
  );
}
