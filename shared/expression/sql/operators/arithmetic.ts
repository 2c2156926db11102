import { isLong } from '../../../base/long-numbers';
import type { Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import { BINARY, UNARY } from '../../functions';
import { literalOf, type Expression } from '../../tree';
import { coerced, refusalOfOperand, strictCall, type Call, type Resolver } from '../calls';
import {
  addDecimals,
  decimalOf,
  divideDecimals,
  fitDecimal,
  multiplyDecimals,
  remainderOfDecimals,
  subtractDecimals,
  type Decimal,
} from '../decimal';
import { JobFailure } from '../failure';
import { bitsOf, doubleValue, floatValue, wrapInteger } from '../numbers';
import { operandsOf } from '../operands';
import { refusalAt } from '../syntax';
import {
  asDecimalType,
  commonType,
  isFloating,
  isInteger,
  isInterval,
  isTemporal,
  MAX_PRECISION,
  typeText,
  type DecimalType,
} from '../types';
import { timeArithmetic } from './time-arithmetic';

export type Operator = '+' | '-' | '*' | '/' | '%';
type Binary = (a: Value, b: Value) => Value;

interface Operation {
  double: (a: number, b: number) => number;
  integer: (a: bigint, b: bigint) => bigint;
  decimal: (a: Decimal, b: Decimal, scale: number) => Decimal;
  /** The digits before and after the point, from those of the operands. */
  digits(whole: [number, number], scale: [number, number]): [whole: number, scale: number];
}

const ofSum: Operation['digits'] = (whole, scale) => [Math.max(...whole) + 1, Math.max(...scale)];

const OPERATIONS: Readonly<Record<Operator, Operation>> = {
  '+': { double: (a, b) => a + b, integer: (a, b) => a + b, decimal: addDecimals, digits: ofSum },
  '-': { double: (a, b) => a - b, integer: (a, b) => a - b, decimal: subtractDecimals, digits: ofSum },
  '*': {
    double: (a, b) => a * b,
    integer: (a, b) => a * b,
    decimal: multiplyDecimals,
    digits: (whole, scale) => [whole[0] + whole[1] + 1, scale[0] + scale[1]],
  },
  '/': {
    double: (a, b) => a / b,
    integer: (a, b) => a / b,
    decimal: divideDecimals,
    digits: (whole, scale) => [whole[0] + scale[1], Math.max(6, scale[0] + whole[1] + scale[1] + 1)],
  },
  '%': {
    double: (a, b) => a % b,
    integer: (a, b) => a % b,
    decimal: remainderOfDecimals,
    digits: (whole, scale) => [Math.min(...whole), Math.max(...scale)],
  },
};

/** Where there are too many digits, Flink gives up decimals, but keeps six. */
function decimalResult(operator: Operator, a: DecimalType, b: DecimalType): DecimalType {
  const [whole, wanted] = OPERATIONS[operator].digits(
    [a.precision - a.scale, b.precision - b.scale],
    [a.scale, b.scale],
  );
  const scale = Math.min(wanted, Math.max(MAX_PRECISION - whole, 6));
  return { kind: 'DECIMAL', precision: Math.min(whole + scale, MAX_PRECISION), scale };
}

function onIntegers(operator: Operator, bits: number): Binary {
  const { double, integer } = OPERATIONS[operator];
  const limit = Math.min(2 ** (bits - 1), Number.MAX_SAFE_INTEGER);
  return (a, b) => {
    if (typeof a === 'number' && typeof b === 'number') {
      const result = Math.trunc(double(a, b));
      if (result < limit && result > -limit) return result + 0;
    }
    return wrapInteger(integer(BigInt(a as number | string), BigInt(b as number | string)), bits);
  };
}

/** Below this many units, a double holds a decimal number as it is written. */
const SHORT = 1e15;

function onDecimals(operator: Operator, left: DecimalType, right: DecimalType, type: DecimalType): Binary {
  const { double, decimal } = OPERATIONS[operator];
  const exact: Binary = (a, b) => fitDecimal(decimal(decimalOf(a), decimalOf(b), type.scale), type);
  const [leftScale, rightScale] = operator === '*' ? [left.scale, right.scale] : [type.scale, type.scale];
  const needed = operator === '*' ? left.scale + right.scale : Math.max(left.scale, right.scale);
  if (operator === '/' || needed !== type.scale || type.scale > 15) return exact;
  // Nothing is rounded, so short numbers can be computed on as whole counts of their units.
  const [leftUnit, rightUnit, unit] = [leftScale, rightScale, type.scale].map((scale) =>
    Number(`1e${scale}`),
  ) as [number, number, number];
  const limit = Math.min(SHORT, 10 ** type.precision);
  return (a, b) => {
    if (typeof a !== 'number' || typeof b !== 'number') return exact(a, b);
    const x = Math.round(a * leftUnit);
    const y = Math.round(b * rightUnit);
    const units = double(x, y);
    return Math.abs(x) < SHORT && Math.abs(y) < SHORT && Math.abs(units) < limit
      ? units / unit + 0
      : exact(a, b);
  };
}

function onFloating(operator: Operator, type: FieldType): Binary {
  const { double } = OPERATIONS[operator];
  if (type.kind === 'DOUBLE') return (a, b) => doubleValue(double(Number(a), Number(b)));
  return (a, b) => floatValue(double(Math.fround(Number(a)), Math.fround(Number(b))));
}

const DIVIDES_BY_ZERO = 'It divides by zero. Dividing by NULLIF(x, 0) would give NULL.';

const untyped = (number: Value): Value => (isLong(number) ? number : Number(number));

/** For two numbers. With no type they are doubles unless one is long, and what has no finite answer is NULL. */
export function arithmeticOf(operator: Operator, a: Expression, b: Expression): Expression {
  const [left, right] = [a.type, b.type];
  if (!left || !right) {
    const compute = BINARY[operator]!;
    return strictCall(
      operator,
      undefined,
      [a, b],
      () => (x: Value, y: Value) => compute(untyped(x), untyped(y)),
    );
  }
  if (isFloating(left) || isFloating(right)) {
    const type = commonType([left, right])!;
    return strictCall(operator, type, [coerced(a, type), coerced(b, type)], () => onFloating(operator, type));
  }
  let type: FieldType;
  let compute: Binary;
  if (isInteger(left) && isInteger(right)) {
    type = operator === '%' ? right : commonType([left, right])!;
    compute = onIntegers(operator, bitsOf(type)!);
  } else {
    const [x, y] = [asDecimalType(left), asDecimalType(right)];
    type = decimalResult(operator, x, y);
    compute = onDecimals(operator, x, y, type);
  }
  const divide: Binary = (x, y) => {
    if (y === 0) throw new JobFailure(DIVIDES_BY_ZERO);
    return compute(x, y);
  };
  return strictCall(operator, type, [a, b], () => (operator === '/' || operator === '%' ? divide : compute));
}

/** Of the same type. */
export function negation(type: FieldType | undefined): (value: Value) => Value {
  if (!type) return UNARY['-']!;
  if (isFloating(type)) return (value: Value) => doubleValue(-Number(value));
  if (isInteger(type)) return onIntegers('-', bitsOf(type)!).bind(undefined, 0);
  return (value: Value) => (typeof value === 'number' ? 0 - value : `-${value as string}`.replace('--', ''));
}

function signed(call: Call): Expression {
  const [operand] = (isInterval(call.operands[0]!.type) ? call.operands : operandsOf(call, 'number')) as [
    Expression,
  ];
  if (call.name === '+') return operand;
  const negate = negation(operand.type);
  if (operand.kind === 'literal' && operand.value !== null)
    return literalOf(negate(operand.value), operand.type);
  return strictCall('-', operand.type, [operand], () => negate);
}

export function binaryArithmetic(call: Call, operator: Operator): Expression {
  const [a, b] = operandsOf(call, 'number number') as [Expression, Expression];
  const inexact = [a, b].findIndex(({ type }) => isFloating(type));
  if (operator === '%' && inexact >= 0) {
    const message = `${call.name} needs an integer or a DECIMAL here, but this is ${typeText(call.operands[inexact]!.type)}. Cast it.`;
    throw refusalOfOperand(call, inexact, message);
  }
  if (operator === '/' && inexact < 0 && a.kind === 'literal' && b.kind === 'literal' && b.value === 0)
    throw refusalAt(call, 'This divides by zero.');
  return arithmeticOf(operator, a, b);
}

const arithmetic: Resolver = (call) => {
  if (call.operands.length === 1) return signed(call);
  if (call.operands.some(({ type }) => isTemporal(type) || isInterval(type))) return timeArithmetic(call);
  if (call.name === '+' && call.operands.every(({ type }) => type?.kind === 'STRING'))
    throw refusalAt(call, 'SQL joins text with ||, and + only adds numbers.');
  return binaryArithmetic(call, call.name as Operator);
};

export const ARITHMETIC: Readonly<Record<string, Resolver>> = Object.fromEntries(
  Object.keys(OPERATIONS).map((operator) => [operator, arithmetic]),
);
