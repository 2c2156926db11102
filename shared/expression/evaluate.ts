import { BadInput } from '../base/problem';
import type { FieldReader, Value } from '../base/values';
import { Zone } from '../base/zone';
import { JobFailure, LimitReached } from './sql/failure';
import type { Clock, Expression, RecordFields } from './tree';

export type { RecordFields };

/** Where an expression runs. Only SQL asks. */
export interface Surroundings {
  zone: string;
  /** The id of the node that a failure is laid at. */
  node?: string;
  /** The field that is computed. Two of them get different random numbers. */
  field?: string;
  clock?: Clock;
}

const NO_CLOCK: Clock = { now: 0, watermark: -Infinity };

/** Computed when first asked for, since a branch that no row takes must not fail. */
function once(read: FieldReader): FieldReader {
  let value: Value | undefined;
  return (record) => (value === undefined ? (value = read(record)) : value);
}

/** For an operand that several calls read in turn, so that nesting them does not multiply the work. */
function oncePerEvaluation(read: FieldReader, turn: { count: number }): FieldReader {
  let [seen, value]: [number, Value] = [-1, null];
  return (record) => {
    if (seen === turn.count) return value;
    value = read(record);
    seen = turn.count;
    return value;
  };
}

function usesIn(expression: Expression, uses = new Map<Expression, number>()): Map<Expression, number> {
  uses.set(expression, (uses.get(expression) ?? 0) + 1);
  if (expression.kind === 'call' && uses.get(expression) === 1)
    for (const operand of expression.operands) usesIn(operand, uses);
  return uses;
}

/** A `JobFailure` or a `LimitReached` as bad input that names the row. Any other error is given back as it is. */
export function failureOnRow(error: unknown, place: string | undefined, node: string | undefined): unknown {
  const row = place ? `the row at ${place}` : 'one of the rows that reach this node';
  if (error instanceof JobFailure)
    return new BadInput({
      node,
      failsJob: true,
      message: `Flink would fail the job on ${row}. ${error.message}`,
    });
  if (!(error instanceof LimitReached)) return error;
  const message = `Tidemark cannot compute ${error.message}, as ${row} needs. That is a limit of Tidemark, not of Flink.`;
  return new BadInput({ node, message });
}

/** Turns an expression into closures: no user's text is ever run as code. They throw `BadInput` where Flink would fail. */
export function evaluator(
  expression: Expression,
  records: RecordFields,
  { zone, node, field, clock = NO_CLOCK }: Surroundings = { zone: 'UTC' },
): FieldReader {
  const uses = usesIn(expression);
  const readers = new Map<Expression, FieldReader>();
  const constants = new Set<Expression>();
  const turn = { count: 0 };

  function compile(part: Expression): FieldReader {
    if (part.kind === 'field') return records.reader(part.name);
    if (part.kind === 'literal') {
      const { value } = part;
      constants.add(part);
      return () => value;
    }
    if (readers.has(part)) return readers.get(part)!;
    if (part.varies === true) clock.noteVarying?.();
    const operands = part.operands.map(compile);
    const seed = `${node} ${field} ${readers.size}`;
    let read = part.compile(operands, { records, zone: Zone.named(zone), clock, seed });
    if (!part.varies && part.operands.every((operand) => constants.has(operand))) {
      constants.add(part);
      read = once(read);
    } else if (uses.get(part)! > 1) read = oncePerEvaluation(read, turn);
    readers.set(part, read);
    return read;
  }

  const read = compile(expression);
  if (expression.kind !== 'call') return read;
  return (record) => {
    turn.count++;
    try {
      return read(record);
    } catch (error) {
      throw failureOnRow(error, records.place?.(record), node);
    }
  };
}
