import type { Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import { literalOf, type Expression } from '../../tree';
import { decimalOf, decimalText, decimalValue, fitDecimal, rescale, type Rounding } from '../decimal';
import { JobFailure } from '../failure';
import { bitsOf, doubleValue, floatValue, wrapInteger } from '../numbers';
import { operandsOf } from '../operands';
import { binaryArithmetic, negation } from '../operators/arithmetic';
import { DOUBLE, isFloating, isInteger, MAX_PRECISION } from '../types';
import { likeFirst, prepared, special, strict, type Definition } from './define';

function onDoubles(
  usage: string,
  help: string,
  compute: (x: number, y: number) => number,
  needs = 'double',
): Definition {
  return strict(usage, help, needs, DOUBLE, (x: Value, y?: Value) =>
    doubleValue(compute(Number(x), Number(y))),
  );
}

function constant(usage: string, help: string, value: number): Definition {
  return special(usage, help, (call) => {
    operandsOf(call, '');
    return literalOf(value, DOUBLE);
  });
}

/** No type has digits further from the point. */
const FURTHEST_DIGIT = 400;

function rounder(type: FieldType | undefined, rounding: Rounding): (value: Value, digits?: number) => Value {
  return (value, digits = 0) => {
    if (isFloating(type) && typeof value === 'string')
      throw new JobFailure(`It rounds ${value}, as comes of a division by zero.`);
    const exact = decimalOf(type?.kind === 'FLOAT' ? Math.fround(value as number) : value);
    // Flink truncates a DOUBLE by way of DECIMAL(38, 18).
    if (
      rounding === 'down' &&
      isFloating(type) &&
      fitDecimal(exact, { precision: MAX_PRECISION, scale: 18 }) === null
    )
      throw new JobFailure('TRUNCATE takes no number of more than 20 digits.');
    if (digits >= exact.scale) return value;
    const rounded = rescale(exact, Math.max(digits, -FURTHEST_DIGIT), rounding);
    if (isInteger(type)) return wrapInteger(rescale(rounded, 0).units, bitsOf(type)!);
    if (!isFloating(type)) return decimalValue(rounded);
    return (type!.kind === 'FLOAT' ? floatValue : doubleValue)(Number(decimalText(rounded)));
  };
}

function roundedType({ type }: Expression, digits: Expression = literalOf(0)): FieldType | undefined {
  if (type?.kind !== 'DECIMAL' || digits.kind !== 'literal' || Number(digits.value) >= type.scale)
    return type;
  const scale = Math.max(Number(digits.value), 0);
  return {
    kind: 'DECIMAL',
    precision: Math.min(type.precision - type.scale + 1 + scale, MAX_PRECISION),
    scale,
  };
}

function roundingTo(usage: string, help: string, rounding: Rounding): Definition {
  return prepared(usage, help, 'number int?', roundedType, (_, [operand]) =>
    rounder(operand!.type, rounding),
  );
}

/** FLOOR or CEIL of a number. */
export function wholeNumber(rounding: 'floor' | 'ceiling'): Definition['resolve'] {
  const round = rounding === 'floor' ? Math.floor : Math.ceil;
  const typeOf = ({ type }: Expression): FieldType | undefined =>
    type?.kind === 'DECIMAL' ? { ...type, scale: 0 } : type;
  return prepared('', '', 'number', typeOf, (_, [operand]) => {
    if (isFloating(operand!.type)) return (value: Value) => doubleValue(round(Number(value)));
    return (value: Value) =>
      typeof value === 'number' ? round(value) + 0 : decimalValue(rescale(decimalOf(value), 0, rounding));
  }).resolve;
}

export const NUMBERS: readonly Definition[] = [
  prepared('ABS(x)', 'Without its sign.', 'number', likeFirst, (_, [operand]) => {
    const negate = negation(operand!.type);
    return (value: Value) => (Number(value) < 0 ? negate(value) : value);
  }),
  strict('SIGN(x)', '-1, 0 or 1.', 'number', likeFirst, (value: Value) =>
    doubleValue(Math.sign(Number(value))),
  ),
  special('MOD(a, b)', 'The same as a % b: the remainder, with the sign of a.', (call) =>
    binaryArithmetic(call, '%'),
  ),
  roundingTo('ROUND(x, digits?)', 'To that many decimals. A half goes away from zero.', 'half-up'),
  roundingTo('TRUNCATE(x, digits?)', 'Cut to that many decimals.', 'down'),
  onDoubles('POWER(x, y)', 'x to the power of y.', Math.pow, 'double double'),
  onDoubles('SQRT(x)', 'The square root.', Math.sqrt),
  onDoubles('EXP(x)', 'e to the power of x.', Math.exp),
  onDoubles('LN(x)', 'The natural logarithm.', Math.log),
  strict(
    'LOG(base?, x)',
    'The logarithm to a base, by default e.',
    'double double?',
    DOUBLE,
    (a: Value, b?: Value) =>
      doubleValue(b === undefined ? Math.log(Number(a)) : Math.log(Number(b)) / Math.log(Number(a))),
  ),
  onDoubles('LOG2(x)', 'The logarithm to the base 2.', (x) => Math.log(x) / Math.LN2),
  onDoubles('LOG10(x)', 'The logarithm to the base 10.', Math.log10),
  onDoubles('SIN(x)', 'The sine of an angle in radians.', Math.sin),
  onDoubles('COS(x)', 'The cosine.', Math.cos),
  onDoubles('TAN(x)', 'The tangent.', Math.tan),
  onDoubles('COT(x)', 'The cotangent.', (x) => 1 / Math.tan(x)),
  onDoubles('ASIN(x)', 'The arc sine.', Math.asin),
  onDoubles('ACOS(x)', 'The arc cosine.', Math.acos),
  onDoubles('ATAN(x)', 'The arc tangent.', Math.atan),
  onDoubles('ATAN2(y, x)', 'The angle of a point.', Math.atan2, 'double double'),
  onDoubles('SINH(x)', 'The hyperbolic sine.', Math.sinh),
  onDoubles('COSH(x)', 'The hyperbolic cosine.', Math.cosh),
  onDoubles('TANH(x)', 'The hyperbolic tangent.', Math.tanh),
  onDoubles('DEGREES(x)', 'Radians as degrees.', (x) => x * (180 / Math.PI)),
  onDoubles('RADIANS(x)', 'Degrees as radians.', (x) => x * (Math.PI / 180)),
  constant('PI()', 'π.', Math.PI),
  constant('E()', 'e.', Math.E),
];
