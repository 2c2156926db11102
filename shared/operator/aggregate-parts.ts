import { BadInput } from '../base/problem';
import type { Value } from '../base/values';
import { quote } from '../base/words';
import { evaluator } from '../expression/evaluate';
import { sqlAggregateOf } from '../expression/sql/aggregates';
import type { Part } from '../expression/sql/aggregates/recipe';
import type { Clock, Expression } from '../expression/tree';
import { AGGREGATE_NAMES, type AggregateName, type Aggregates } from '../schema/aggregates';
import { followsSql, type GraphNode } from '../schema/graph';
import type { WindowShape } from '../schema/window-shape';
import type { RecordReader } from '../trace/records';
import { aggregateFunction, operandOf, type AggregateFunction } from './aggregate-functions';
import { sqlFold } from './sql-folds';
import { distinctly } from './sql-folds/bags';
import type { SliceOrder } from './sql-folds/sequences';

/** Gives undefined for a record to pass over. */
export type Operand = (record: number) => Value | undefined;

/** An aggregate, ready to run. */
export interface Compiled {
  parts: { fn: AggregateFunction<unknown>; operand: Operand }[];
  /** Makes one result of several parts'. */
  finish?: (results: readonly Value[]) => Value;
  needsTime: boolean;
  /** False if it computes an operand or a filter, which may read the clock. */
  isPlain: boolean;
}

export interface AggregateInput {
  node: GraphNode;
  records: Pick<RecordReader, 'reader' | 'numbers' | 'time' | 'place' | 'isRetraction'>;
  retractable: boolean;
  clock?: Clock;
}

export function compileAggregate(
  { fn, field, expression }: Aggregates[number],
  index: number,
  input: AggregateInput,
): Compiled {
  if (fn === 'sql') return compileSql(expression!, input);
  const operand = fn === 'count' ? () => 1 : fieldOperand(fn, field!, index, input);
  return {
    parts: [{ fn: aggregateFunction(fn, input.retractable), operand }],
    needsTime: fn === 'first' || fn === 'last',
    isPlain: true,
  };
}

function fieldOperand(
  fn: AggregateName,
  name: string,
  index: number,
  { node, records }: AggregateInput,
): Operand {
  const read = records.reader(name);
  const numbers = records.numbers(name);
  return (record) => {
    if (record < numbers.length) return numbers[record]!;
    const value = read(record);
    if (value === null) return undefined;
    const operand = operandOf(fn, value);
    if (operand !== undefined) return operand;
    const place = records.place(record);
    const where = place === undefined ? 'a record' : `${place} of its source`;
    throw new BadInput({
      node: node.id,
      setting: ['aggregates', index, 'field'],
      message: `${AGGREGATE_NAMES[fn]} needs numbers, but ${quote(name)} is ${quote(value)} in ${where}. Filter such rows out, or map the field with number(), which makes them null.`,
    });
  };
}

function compileSql(text: string, { node, records, retractable, clock }: AggregateInput): Compiled {
  const { stream } = node.inputs[0]!;
  const { parts, formula, distinct, filter } = sqlAggregateOf(
    text,
    stream,
    node.type.state!.holds === 'record' ? 'over' : 'window',
  );
  const surroundings = { zone: stream.zone, node: node.id, clock };
  const passes = filter && evaluator(filter, records, surroundings);
  const slices = Object.values(parts).some(({ fold }) => fold.kind === 'list')
    ? sliceOrderOf(node)
    : undefined;

  function valuesOf({ operand, takesNulls }: Part): Operand {
    if (!operand) return () => 1;
    const read = evaluator(operand, records, surroundings);
    if (takesNulls) return read;
    const field = plainField(operand);
    const numbers = field === undefined ? new Float64Array() : records.numbers(field);
    return (record) => (record < numbers.length ? numbers[record] : (read(record) ?? undefined));
  }

  // The formula reads the parts' results as the fields of a record.
  let results: readonly Value[] = [];
  const reader = (name: string): (() => Value) => {
    const index = Object.keys(parts).indexOf(name);
    return () => results[index]!;
  };
  const compute = formula && evaluator(formula, { reader, time: () => 0 }, surroundings);
  return {
    parts: Object.values(parts).map((part) => {
      const [fn, read] = [sqlFold(part, retractable, slices), valuesOf(part)];
      return {
        fn: distinct ? distinctly(fn) : fn,
        operand: passes ? (record) => (passes(record) === true ? read(record) : undefined) : read,
      };
    }),
    finish:
      compute &&
      ((own) => {
        results = own;
        return compute(0);
      }),
    needsTime: slices !== undefined,
    isPlain: !filter && Object.values(parts).every(({ operand }) => !operand || plainField(operand)),
  };
}

/** The field that an operand is, if a number in it is the operand's value. */
function plainField(operand: Expression): string | undefined {
  if (operand.kind === 'field') return operand.name;
  const inner = operand.kind === 'call' && operand.name === 'CAST' ? operand.operands[0] : undefined;
  return inner?.kind === 'field' && !inner.type && operand.type?.kind === 'DOUBLE' ? inner.name : undefined;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

/** Flink SQL makes overlapping windows by merging slices of time: a cumulating one's from the oldest, a hopping one's from the newest. */
function sliceOrderOf(node: GraphNode): SliceOrder | undefined {
  const shape = node.settings.window as WindowShape | undefined;
  if (!shape || !followsSql(node) || node.time.domain !== 'event') return undefined;
  if (shape.kind === 'cumulating') return (time) => Math.floor((time - shape.offset) / shape.step);
  if (shape.kind !== 'hopping') return undefined;
  const slice = commonDivisor(shape.size, shape.slide);
  return (time) => -Math.floor((time - shape.offset) / slice);
}
