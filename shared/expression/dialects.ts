import type { FieldReader, Value } from '../base/values';
import type { GraphNode } from '../schema/graph';
import type { Dialect } from '../schema/settings';
import type { Stream } from '../schema/stream';
import { evaluator } from './evaluate';
import { parseExpression } from './parse';
import { sqlExpressionOf } from './sql/resolve';
import type { Clock, Expression, RecordFields } from './tree';

/** A setting's text as an expression on a stream's records. Throws `BadInput`. */
export function expressionOf(text: string, stream: Stream, dialect: Dialect): Expression {
  return dialect === 'sql' ? sqlExpressionOf(text, stream) : parseExpression(text);
}

/** Computes one of a node's expressions on its input. `field` is what the result is called, if it is kept. */
export function nodeEvaluator(
  context: Clock & { records: RecordFields & { charge(value: Value, node: string): void } },
  node: Pick<GraphNode, 'id' | 'inputs'>,
  text: string,
  dialect: Dialect,
  field?: string,
): FieldReader {
  const { stream } = node.inputs[0]!;
  const surroundings = { zone: stream.zone, node: node.id, field, clock: context };
  const expression = expressionOf(text, stream, dialect);
  const read = evaluator(expression, context.records, surroundings);
  if (field === undefined || dialect !== 'sql' || expression.kind !== 'call') return read;
  return (record) => {
    const value = read(record);
    context.records.charge(value, node.id);
    return value;
  };
}
