import type { Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import { callOf, literalOf, type Expression } from '../../tree';
import { strictCall, totalCall, type Call, type Resolver } from '../calls';
import { operandOf, operandsOf, unified } from '../operands';
import { BOOLEAN } from '../types';

/** Stops at the first operand that decides it. Otherwise a NULL among them makes it NULL. */
function connective(name: string, decisive: boolean): (operands: Expression[]) => Expression {
  return (operands) =>
    callOf(name, BOOLEAN, operands, (readers) => (record) => {
      let result: Value = !decisive;
      for (let index = 0; index < readers.length; index++) {
        const value = readers[index]!(record);
        if (value === decisive) return decisive;
        if (value === null) result = null;
      }
      return result;
    });
}

export const allOf = connective('AND', false);
export const anyOf = connective('OR', true);

/** Computes only the result that it gives. There is one more result than tests. */
export function choiceOf(
  tests: Expression[],
  results: Expression[],
  type: FieldType | undefined,
): Expression {
  const count = tests.length;
  return callOf('CASE', type, [...tests, ...results], (readers) => (record) => {
    let index = 0;
    while (index < count && readers[index]!(record) !== true) index++;
    return readers[count + index]!(record);
  });
}

/** The operands from `first` on are [when, value, when, value, …, otherwise?]. */
export function caseOf(call: Call, first: number, testAt: (index: number) => Expression): Expression {
  const { length } = call.operands;
  const whens = Array.from({ length: Math.floor((length - first) / 2) }, (_, at) => first + 2 * at);
  const hasElse = (length - first) % 2 === 1;
  const tests = whens.map(testAt);
  const results = [...whens.map((index) => index + 1), ...(hasElse ? [length - 1] : [])];
  const { type, operands } = unified({ ...call, name: 'CASE' }, results);
  return choiceOf(tests, hasElse ? operands : [...operands, literalOf(null, type)], type);
}

const isTest =
  (need: string, sought: Value): Resolver =>
  (call) =>
    totalCall(call.name, BOOLEAN, operandsOf(call, need), () => (value: Value) => value === sought);

export const LOGIC: Readonly<Record<string, Resolver>> = {
  AND: (call) => allOf(operandsOf(call, 'boolean*')),
  OR: (call) => anyOf(operandsOf(call, 'boolean*')),
  NOT: (call) => strictCall('NOT', BOOLEAN, operandsOf(call, 'boolean'), () => (value: boolean) => !value),
  'IS NULL': isTest('any', null),
  'IS UNKNOWN': isTest('boolean', null),
  'IS TRUE': isTest('boolean', true),
  'IS FALSE': isTest('boolean', false),
  CASE: (call) =>
    caseOf(call, 0, (index) =>
      call.operands[index]!.type?.kind === 'NULL'
        ? literalOf(null, BOOLEAN)
        : operandOf({ ...call, name: 'WHEN' }, index, 'boolean'),
    ),
};
