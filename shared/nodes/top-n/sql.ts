import { orderBy, sortTerms, writeRank } from '../../codegen/sql/ranks';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { joined, lines, sql } from '../../codegen/sql/text';
import { clocked, requireTtl } from '../../codegen/sql/time';
import type { TopNNode } from './type';

export function writeTopN(script: ScriptWriter, node: TopNNode): void {
  const { orderBy: keys, n, from, rankAs, ties, ttl, retracts } = node.settings;
  const input = { ...script.inputsOf(node)[0]!, window: undefined };
  const order = sortTerms(input, keys);
  requireTtl(script, node, ttl);
  if (n > 1 && (input.key ?? rankAs)) script.changing.add(node);
  if (ties === 'last')
    script.caveat(node, `Of two equal rows, SQL ranks the first to come higher, and ${node.name} the last.`);
  if (n === 1 && retracts && (input.key ?? rankAs) && (keys.length > 1 || !keys[0]?.descending))
    script.caveat(
      node,
      `Flink 2.2 sends no retractions from a Top-1 that is not ordered by one descending key (FLINK-40368), where ${node.name} does.`,
    );
  if ((input.key ?? rankAs) !== undefined || !retracts) {
    const [rows, clock] = order.length > 0 ? [input] : clocked(script, node, input, 'processing');
    return void writeRank(
      script,
      node,
      rows,
      { order: clock ? [{ term: clock, way: '' }] : order },
      node.settings,
    );
  }
  const limit = `LIMIT ${n - from + 1}${from > 1 ? ` OFFSET ${from - 1}` : ''}`;
  // Flink 2.2 cannot read a view whose outermost query has an ORDER BY.
  script.viewOf(
    node,
    input,
    lines(
      'SELECT *',
      sql`FROM (SELECT * FROM ${input.from} ${joined([order.length > 0 && orderBy(order), limit], ' ')})`,
    ),
  );
}
