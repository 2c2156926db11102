import type { TextRange } from '../../../base/problem';
import { identity, type Value } from '../../../base/values';
import { INSTANT, isTimestamp, type FieldType } from '../../../schema/field-type';
import { BINARY } from '../../functions';
import { callOf, type Compile, type Expression } from '../../tree';
import { castOf, coerced, strictCall, totalCall, type Call, type Resolver } from '../calls';
import { casterOf, isCastable } from '../casts';
import { orNull } from '../failure';
import { refusalAt } from '../syntax';
import {
  alike,
  BOOLEAN,
  commonType,
  comparatorOf,
  DOUBLE,
  isExact,
  isFloating,
  isNested,
  isNumeric,
  isTemporal,
  STRING,
  typeText,
} from '../types';
import { EXACT, looseNumber } from '../untyped';
import { allOf, anyOf, caseOf } from './logic';

export type Sign = '=' | '<>' | '<' | '<=' | '>' | '>=';
type Test = (a: Value, b: Value) => boolean;

/** On values that JavaScript orders as SQL does, or on an order and 0. */
const TESTS: Readonly<Record<Sign, Test>> = {
  '=': (a, b) => a === b,
  '<>': (a, b) => a !== b,
  '<': (a, b) => a! < b!,
  '<=': (a, b) => a! <= b!,
  '>': (a, b) => a! > b!,
  '>=': (a, b) => a! >= b!,
};

const isEquality = (sign: Sign): boolean => sign === '=' || sign === '<>';

function testOf(sign: Sign, type: FieldType | undefined): Test {
  const test = TESTS[sign];
  if (!type) return BINARY[sign === '=' ? '==' : sign === '<>' ? '!=' : sign] as Test;
  if (isFloating(type)) return (a, b) => test(Number(a), Number(b));
  if (isEquality(sign)) return isNested(type) ? (a, b) => test(identity(a), identity(b)) : test;
  if (!isExact(type) && !isNested(type) && type.kind !== 'DATE') return test;
  const compare = comparatorOf(type);
  return (a, b) => test(compare(a, b), 0);
}

function mismatch(at: TextRange, a: FieldType, b: FieldType): Error {
  const has = (test: (type: FieldType) => boolean): boolean => test(a) || test(b);
  const cure =
    has(isNumeric) && has(isTimestamp)
      ? 'TO_TIMESTAMP_LTZ(ms, 3) makes a time of a number.'
      : has(isNumeric) && has(({ kind }) => kind === 'STRING')
        ? 'Write a number without quotes, or cast one side.'
        : 'Cast one side.';
  return refusalAt(at, `Flink cannot compare ${typeText(a)} with ${typeText(b)} here. ${cure}`);
}

/** The type that a side with none is read as, beside one of this type. */
function readLike(operand: Expression, other: FieldType): Expression {
  if (isExact(other)) return strictCall('READ', EXACT, [operand], () => looseNumber);
  return coerced(operand, other.kind === 'STRING' ? STRING : isTimestamp(other) ? INSTANT : other);
}

/** Text as the type of the other side. */
function readText(at: TextRange, sign: Sign, text: Expression, other: FieldType): Expression {
  if (isNested(other) || !isCastable(STRING, other) || (isEquality(sign) && isNumeric(other)))
    throw mismatch(at, text.type!, other);
  if (!isEquality(sign)) return castOf(text, other, false);
  // Flink takes this comparison, and never finds the two equal.
  if (other.kind === 'BOOLEAN') return { ...text, type: other };
  if (text.kind === 'literal' && orNull(casterOf(STRING, other, 'UTC'))(text.value) === null)
    throw refusalAt(
      at,
      `Flink cannot read this text as ${typeText(other)}. Write it as in '2026-03-14 22:58:05'.`,
    );
  return castOf(text, other, true);
}

/** Two sides as values that one test can compare, and their type for it. */
function aligned(
  at: TextRange,
  sign: Sign,
  a: Expression,
  b: Expression,
): [Expression, Expression, FieldType?] {
  const [left, right] = [a.type, b.type];
  if (left?.kind === 'NULL' || right?.kind === 'NULL' || (!left && !right)) return [a, b];
  if (!left || !right)
    return aligned(at, sign, left ? a : readLike(a, right!), right ? b : readLike(b, left!));
  if (isExact(left) && isExact(right)) return [a, b, EXACT];
  if (isNumeric(left) && isNumeric(right)) {
    const type = left.kind === 'DOUBLE' || right.kind === 'DOUBLE' ? DOUBLE : commonType([left, right]);
    return [coerced(a, type), coerced(b, type), type];
  }
  if (left.kind === 'STRING' && right.kind !== 'STRING') return [readText(at, sign, a, right), b, right];
  if (right.kind === 'STRING' && left.kind !== 'STRING') return [a, readText(at, sign, b, left), left];
  if (left.kind === 'STRING') return [a, b, left];
  const type = commonType([left, right]);
  if (type) return [coerced(a, type), coerced(b, type), type];
  if (isEquality(sign) && isNested(left) && alike(left, right, () => true)) return [a, b, left];
  throw mismatch(at, left, right);
}

const isRowOf = (part: Expression): part is Extract<Expression, { kind: 'call' }> =>
  part.kind === 'call' && part.name === 'ROW';

export function comparisonOf(at: TextRange, sign: Sign, a: Expression, b: Expression): Expression {
  if (sign === '=' && isRowOf(a) && isRowOf(b) && a.operands.length === b.operands.length)
    return allOf(a.operands.map((part, index) => comparisonOf(at, sign, part, b.operands[index]!)));
  const [left, right, type] = aligned(at, sign, a, b);
  return strictCall(sign, BOOLEAN, [left, right], () => testOf(sign, type));
}

/** `readers` are the value, then constants. */
const amongConstants: Compile = ([read, ...items]) => {
  let known: Set<Value> | undefined;
  return (record) => {
    const value = read!(record);
    known ??= new Set(items.map((item) => item(record)));
    return value === null ? null : known.has(value) || (known.has(null) ? null : false);
  };
};

/** Flink casts each item to the kind of the value, even where that cuts it. */
function amongOf(call: Call): Expression {
  const [value, ...written] = call.operands as [Expression, ...Expression[]];
  const { type } = value;
  const items = written.map((item, index) => {
    if (!type || !item.type || type.kind === 'NULL' || type.kind === item.type.kind) return item;
    const isText = type.kind === 'STRING' || item.type.kind === 'STRING';
    if (
      !commonType([type, item.type]) &&
      !(isText && !isNested(type) && !isNested(item.type) && isCastable(item.type, type))
    )
      throw mismatch(call.places[index + 1]!, type, item.type);
    return castOf(item, type.kind === 'STRING' ? STRING : type, false);
  });
  const isPlain =
    type && (isExact(type) || type.kind === 'STRING' || (isTemporal(type) && !isTimestamp(type)));
  if (isPlain && written.every((item) => item.kind === 'literal'))
    return callOf('IN', BOOLEAN, [value, ...items], amongConstants);
  return anyOf(items.map((item, index) => comparisonOf(call.places[index + 1]!, '=', value, item)));
}

function betweenOf(at: TextRange, value: Expression, lower: Expression, upper: Expression): Expression {
  return allOf([comparisonOf(at, '>=', value, lower), comparisonOf(at, '<=', value, upper)]);
}

type Three = [Expression, Expression, Expression];

const compared: Resolver = (call) =>
  comparisonOf(call, call.name as Sign, call.operands[0]!, call.operands[1]!);

export const COMPARISONS: Readonly<Record<string, Resolver>> = {
  ...Object.fromEntries(Object.keys(TESTS).map((sign) => [sign, compared])),
  'IS DISTINCT FROM'(call) {
    const [left, right, type] = aligned(call, '<>', call.operands[0]!, call.operands[1]!);
    const differ = testOf('<>', type);
    const test: Test = (a, b) => (a === null || b === null ? a !== b : differ(a, b));
    return totalCall(call.name, BOOLEAN, [left, right], () => test);
  },
  IN: amongOf,
  BETWEEN: (call) => betweenOf(call, ...(call.operands as Three)),
  'BETWEEN SYMMETRIC'(call) {
    const [value, a, b] = call.operands as Three;
    return anyOf([betweenOf(call, value, a, b), betweenOf(call, value, b, a)]);
  },
  'SIMPLE CASE': (call) =>
    caseOf(call, 1, (index) => {
      const { operands: items } = call.operands[index] as Extract<Expression, { kind: 'call' }>;
      return anyOf(items.map((item) => comparisonOf(call.places[index]!, '=', call.operands[0]!, item)));
    }),
};
