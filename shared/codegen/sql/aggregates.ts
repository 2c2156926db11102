import { located } from '../../base/problem';
import { sqlAggregateOf, type AggregatePlace } from '../../expression/sql/aggregates';
import { AGGREGATE_NAMES, type Aggregates } from '../../schema/aggregates';
import type { GraphNode } from '../../schema/graph';
import { onlyInJava } from '../refusals';
import { asDouble, asNumber, textOrder } from './classic';
import { onColumns, typeIn } from './expressions';
import { operandAt, valueOf, type Shape } from './relation';
import type { ScriptWriter } from './script-writer';
import { sql, type Sql, type Term } from './text';

function callOf(
  script: ScriptWriter,
  { fn, field = '', expression }: Aggregates[number],
  node: GraphNode,
  { record }: Shape,
): Sql {
  if (fn === 'sql') return onColumns(expression!, record, node.inputs[0]!.stream);
  if (fn === 'count') return 'COUNT(*)';
  if (fn === 'first' || fn === 'last')
    throw onlyInJava(node, `${AGGREGATE_NAMES[fn]}, which goes by event time,`);
  const value = valueOf(operandAt(record, field));
  if ((fn === 'min' || fn === 'max') && value.type.kind === 'STRING') script.caveat(node, textOrder(node));
  if (fn === 'countDistinct') return sql`COUNT(DISTINCT ${value.sql})`;
  // SQL cuts off the average of whole numbers.
  const read = fn === 'avg' ? asDouble(value) : fn === 'sum' ? asNumber(value) : value;
  return sql`${fn.toUpperCase()}(${read.sql})`;
}

/** A node's aggregates as fields. `overOf` gives what follows a call. */
export function aggregateFields(
  script: ScriptWriter,
  node: GraphNode,
  input: Shape,
  place: AggregatePlace,
  overOf: (spec: Aggregates[number]) => Sql = () => '',
): [string, Term][] {
  return (node.settings.aggregates as Aggregates).map((spec, index) => {
    try {
      const [call, over] = [callOf(script, spec, node, input), overOf(spec)];
      const type = typeIn(call, (text, stream) => sqlAggregateOf(text, stream, place));
      // SQL's sum of no values is NULL.
      return [spec.as, { sql: spec.fn === 'sum' ? sql`COALESCE(${call}${over}, 0)` : [call, over], type }];
    } catch (error) {
      throw located(error, { setting: ['aggregates', index] });
    }
  });
}
