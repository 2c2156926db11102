import type { Value } from '../../../base/values';
import { isTimestamp, type FieldType } from '../../../schema/field-type';
import { callOf, literalOf, type Expression } from '../../tree';
import { refusalOfOperand, totalCall, type Call } from '../calls';
import { JobFailure } from '../failure';
import { parseDouble } from '../numbers';
import { bareNull, operandsOf, unified } from '../operands';
import { comparisonOf } from '../operators/comparison';
import { choiceOf } from '../operators/logic';
import { refusalAt } from '../syntax';
import {
  BOOLEAN,
  commonType,
  comparatorOf,
  isAssignable,
  isNested,
  isNumeric,
  sameType,
  STRING,
  typeText,
} from '../types';
import { special, type Definition } from './define';

/** Unlike a CASE, these functions prefer DOUBLE to FLOAT and TIMESTAMP_LTZ to TIMESTAMP, wherever they stand. */
function widestType(types: readonly (FieldType | undefined)[]): FieldType | undefined {
  const leads = (type?: FieldType): number =>
    Number(type?.kind === 'DOUBLE' || type?.kind === 'TIMESTAMP_LTZ');
  const date = types.find((type) => type?.kind === 'DATE');
  if (date && types.some(isTimestamp) && types.every((type) => isAssignable(type, date))) return date;
  return commonType(types.toSorted((a, b) => leads(b) - leads(a)));
}

function allUnified(call: Call, needs: string): ReturnType<typeof unified> {
  return unified(call, [...operandsOf(call, needs).keys()], widestType);
}

function firstKnown(call: Call, needs: string): Expression {
  const { type, operands } = allUnified(call, needs);
  // Flink computes all of them, even after one that is not NULL, but drops those behind a constant.
  const constant = call.operands.findIndex((operand) => operand.kind === 'literal' && operand.value !== null);
  return callOf(
    call.name,
    type,
    constant < 0 ? operands : operands.slice(0, constant + 1),
    (readers) => (record) => {
      let first: Value = null;
      for (const read of readers) {
        const value = read(record);
        first ??= value;
      }
      return first;
    },
  );
}

function extreme(call: Call, direction: number): Expression {
  const { type, operands } = allUnified(call, 'any any*');
  if (isNested(type)) throw refusalAt(call, `${call.name} cannot order ${typeText(type)}.`);
  const compare = comparatorOf(type);
  const better = (best: Value, value: Value): Value => (direction * compare(value, best) > 0 ? value : best);
  const trips = call.operands.map(
    (operand) => type && operand.type?.kind === 'DECIMAL' && !sameType(operand.type, type),
  );
  return totalCall(call.name, type, operands, () => (...values: Value[]) => {
    const missing = values.indexOf(null);
    if (missing < 0) return values.reduce(better);
    if (!trips[missing]) return null;
    throw new JobFailure(
      `Flink's ${call.name} breaks on a NULL DECIMAL that it has to cast. Cast that to ${typeText(type)} yourself.`,
    );
  });
}

function ifOf(call: Call): Expression {
  const [test] = operandsOf(call, 'boolean any any');
  for (const index of [1, 2]) {
    const { type } = call.operands[index]!;
    if (type?.kind === 'NULL') throw bareNull(call, index, call.operands[3 - index]!.type ?? STRING);
    if (isNested(type))
      throw refusalOfOperand(call, index, `IF cannot give ${typeText(type)}. Write a CASE.`);
  }
  const { type, operands } = unified(call, [1, 2], (types) =>
    // Of two timestamps, Flink takes the first one's precision too.
    types.every(isTimestamp) ? types[0] : commonType(types),
  );
  return choiceOf([test!], operands, type);
}

function sortTest(
  usage: string,
  help: string,
  ofNumber: boolean,
  test: (text: string) => boolean,
): Definition {
  return special(usage, help, (call) => {
    const [operand] = operandsOf(call, 'any') as [Expression];
    if (isNumeric(operand.type)) return literalOf(ofNumber, BOOLEAN);
    return totalCall(
      call.name,
      BOOLEAN,
      operandsOf(call, 'text'),
      () => (text: string | null) => text !== null && test(text),
    );
  });
}

export const CONDITIONAL: readonly Definition[] = [
  special('COALESCE(a, b, …)', 'The first that is not NULL. Unlike a CASE, it computes them all.', (call) =>
    firstKnown(call, 'any any*'),
  ),
  special('IFNULL(a, b)', 'b if a is NULL, and otherwise a.', (call) => firstKnown(call, 'any any')),
  special('NULLIF(a, b)', 'NULL if the two are equal, and otherwise a.', (call) => {
    const [a, b] = operandsOf(call, 'any any') as [Expression, Expression];
    return choiceOf([comparisonOf(call, '=', a, b)], [literalOf(null, a.type), a], a.type);
  }),
  special('IF(condition, a, b)', 'a if the condition is true, and otherwise b.', ifOf),
  special('GREATEST(a, b, …)', 'The largest, or NULL if any is NULL.', (call) => extreme(call, 1)),
  special('LEAST(a, b, …)', 'The smallest, or NULL if any is NULL.', (call) => extreme(call, -1)),
  sortTest('IS_ALPHA(text)', 'Whether it is all letters.', false, (text) => /^\p{L}+$/u.test(text)),
  sortTest('IS_DIGIT(text)', 'Whether it is all digits.', true, (text) => /^\p{Nd}+$/u.test(text)),
  sortTest(
    'IS_DECIMAL(text)',
    'Whether it can be read as a number.',
    true,
    (text) => parseDouble(text) !== undefined,
  ),
  special(
    'TYPEOF(x)',
    'The name of its type. Tidemark adds NOT NULL only for a literal or the clock.',
    (call) => {
      const [operand] = operandsOf(call, 'any boolean?') as [Expression];
      const isKnown =
        operand.kind === 'literal'
          ? operand.value !== null
          : operand.kind === 'call' && operand.operands.length === 0;
      return literalOf(typeText(operand.type) + (isKnown ? ' NOT NULL' : ''), STRING);
    },
  ),
];
