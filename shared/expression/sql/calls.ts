import type { BadInput, TextRange } from '../../base/problem';
import type { FieldReader, Value } from '../../base/values';
import type { FieldType } from '../../schema/field-type';
import { callOf, type Context, type Expression } from '../tree';
import { casterOf, needsNoCast } from './casts';
import { JobFailure, LimitReached, orNull } from './failure';
import { ownLimit, refusalAt } from './syntax';

/** A function or an operator whose operands are resolved. */
export interface Call extends TextRange {
  name: string;
  usage: string;
  operands: Expression[];
  /** Where each operand stands. */
  places: TextRange[];
  /** The words among them, such as a unit. */
  words: (TextRange & { word: string })[];
  /** The type among them, as in a CAST. */
  target?: FieldType;
}

/** Checks a call, and gives its expression. Throws `BadInput`. */
export type Resolver = (call: Call) => Expression;

/** Each operand has been checked, so the function may declare what it gets. */
export type Apply = (...values: never[]) => Value;

export function refusalOfOperand(call: Call, index: number, message: string): BadInput {
  return refusalAt(call.places[index] ?? call, message);
}

function strictReader(operands: FieldReader[], apply: (...values: Value[]) => Value): FieldReader {
  const [a, b, c] = operands as [FieldReader, FieldReader, FieldReader];
  // Flink computes every operand before it looks for a null, so one that fails does so even beside a null.
  switch (operands.length) {
    case 1:
      return (record) => {
        const x = a(record);
        return x === null ? null : apply(x);
      };
    case 2:
      return (record) => {
        const x = a(record);
        const y = b(record);
        return x === null || y === null ? null : apply(x, y);
      };
    case 3:
      return (record) => {
        const x = a(record);
        const y = b(record);
        const z = c(record);
        return x === null || y === null || z === null ? null : apply(x, y, z);
      };
    default:
      return (record) => {
        const values = operands.map((operand) => operand(record));
        return values.includes(null) ? null : apply(...values);
      };
  }
}

/** A call that is NULL if any operand is. */
export function strictCall(
  name: string,
  type: FieldType | undefined,
  operands: Expression[],
  prepare: (context: Context) => Apply,
): Expression {
  return callOf(name, type, operands, (readers, context) =>
    strictReader(readers, prepare(context) as (...values: Value[]) => Value),
  );
}

/** A call that gets its operands' nulls. */
export function totalCall(
  name: string,
  type: FieldType | undefined,
  operands: Expression[],
  prepare: (context: Context) => Apply,
): Expression {
  return callOf(name, type, operands, (readers, context) => {
    const apply = prepare(context) as (...values: Value[]) => Value;
    const [a, b] = readers as [FieldReader, FieldReader];
    if (readers.length === 1) return (record) => apply(a(record));
    if (readers.length === 2) return (record) => apply(a(record), b(record));
    return (record) => apply(...readers.map((read) => read(record)));
  });
}

/** A cast that fails the job on a value that it cannot read or, with `tries`, gives NULL. */
export function castOf(operand: Expression, type: FieldType | undefined, tries: boolean): Expression {
  if (needsNoCast(operand.type, type)) return operand;
  return strictCall(tries ? 'TRY_CAST' : 'CAST', type, [operand], ({ zone }) => {
    const cast = casterOf(operand.type, type, zone.name);
    return tries ? orNull(cast) : cast;
  });
}

/** The cast that nobody wrote. A value with no declared type that cannot be read so is NULL. */
export function coerced(operand: Expression, type: FieldType | undefined): Expression {
  return castOf(operand, type, operand.type === undefined);
}

/** Remembers the last answer, since a pattern or a format is nearly always the same for each row. */
export function remembering<Result>(compute: (text: string) => Result): (text: string) => Result {
  let last: { text: string; result: Result } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, result: compute(text) };
    return last.result;
  };
}

/** Tries an operand that is written out, so that its fault is shown before any run. */
export function tryLiteral(call: Call, index: number, attempt: (value: never) => unknown): void {
  const operand = call.operands[index];
  if (operand?.kind !== 'literal' || operand.value === null) return;
  try {
    (attempt as (value: Value) => unknown)(operand.value);
  } catch (error) {
    if (error instanceof LimitReached) throw ownLimit(call.places[index]!, error.message);
    throw error instanceof JobFailure ? refusalAt(call.places[index]!, error.message) : error;
  }
}
