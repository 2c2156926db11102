import { isLong } from '../base/long-numbers';
import { asNumber, asText, compareValues, identity, type Value } from '../base/values';
import { exactly, negated, quotient, remainder, rounded, type Exact } from './long-arithmetic';
import { addDecimals, compareDecimals, multiplyDecimals, rescale, subtractDecimals } from './sql/decimal';

const finite = (result: number): Value => (Number.isFinite(result) ? result + 0 : null);

/** Null unless all are numbers and the result is one. It is `exact` if one of them is long. */
function arithmetic(compute: (...numbers: number[]) => number, exact: Exact): (...values: Value[]) => Value {
  return (...values) => {
    if (values.some(isLong)) return exactly(exact, values);
    const numbers = values.map(asNumber);
    return numbers.includes(undefined) ? null : finite(compute(...(numbers as number[])));
  };
}

/** The same for an operator, with a short way for two plain numbers. */
function operator(compute: (a: number, b: number) => number, exact: Exact): (a: Value, b: Value) => Value {
  const loosely = arithmetic(compute, exact);
  return (a, b) => (typeof a === 'number' && typeof b === 'number' ? finite(compute(a, b)) : loosely(a, b));
}

const extreme =
  (sign: number): Exact =>
  (...all) =>
    all.reduce((best, each) => (compareDecimals(each, best) === sign ? each : best));

function onText(compute: (text: string) => Value): (value: Value) => Value {
  return (value) => (value === null ? null : compute(asText(value)));
}

function textTest(test: (text: string, part: string) => boolean): (a: Value, b: Value) => Value {
  return (a, b) => a !== null && b !== null && test(asText(a), asText(b));
}

function equal(a: Value, b: Value): boolean {
  if (typeof a === 'number' || typeof b === 'number')
    return asNumber(a) === asNumber(b) && compareValues(a, b) === 0;
  return a === b || (typeof a === 'object' && typeof b === 'object' && identity(a) === identity(b));
}

/** Numbers compare with numbers and text with text; any other comparison is false. */
function ordered(test: (order: number) => boolean): (a: Value, b: Value) => Value {
  return (a, b) => {
    const numbers = asNumber(a) !== undefined && asNumber(b) !== undefined;
    return (numbers || (typeof a === 'string' && typeof b === 'string')) && test(compareValues(a, b));
  };
}

const add = operator((a, b) => a + b, addDecimals);

const isText = (value: Value): boolean => typeof value === 'string' && !isLong(value);

export const UNARY: Readonly<Record<string, (a: Value) => Value>> = {
  '!': (a) => a !== true,
  '-': arithmetic((a) => -a, negated),
  '+': arithmetic(
    (a) => a,
    (a) => a,
  ),
};

export const BINARY: Readonly<Record<string, (a: Value, b: Value) => Value>> = {
  '||': (a, b) => a === true || b === true,
  '&&': (a, b) => a === true && b === true,
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<': ordered((order) => order < 0),
  '<=': ordered((order) => order <= 0),
  '>': ordered((order) => order > 0),
  '>=': ordered((order) => order >= 0),
  '+': (a, b) => (a !== null && b !== null && (isText(a) || isText(b)) ? asText(a) + asText(b) : add(a, b)),
  '-': operator((a, b) => a - b, subtractDecimals),
  '*': operator((a, b) => a * b, multiplyDecimals),
  '/': operator((a, b) => a / b, quotient),
  '%': operator((a, b) => a % b, remainder),
};

export interface Builtin {
  /** How it is called, for completion and error messages. */
  usage: string;
  help: string;
  least: number;
  most: number;
  /** Absent for the two that read the record itself. */
  apply?: (...values: Value[]) => Value;
}

function builtin(
  usage: string,
  help: string,
  least: number,
  most: number,
  apply?: Builtin['apply'],
): Builtin {
  return { usage, help, least, most, apply };
}

export const FUNCTIONS: Readonly<Record<string, Builtin>> = {
  abs: builtin(
    'abs(x)',
    'The size of a number, without its sign.',
    1,
    1,
    arithmetic(Math.abs, (x) => (x.units < 0n ? negated(x) : x)),
  ),
  round: builtin(
    'round(x, digits?)',
    'The nearest number with that many decimals; halves go up.',
    1,
    2,
    arithmetic((x, digits = 0) => Math.round(x * 10 ** digits) / 10 ** digits, rounded),
  ),
  floor: builtin(
    'floor(x)',
    'The whole number at or below.',
    1,
    1,
    arithmetic(Math.floor, (x) => rescale(x, 0, 'floor')),
  ),
  ceil: builtin(
    'ceil(x)',
    'The whole number at or above.',
    1,
    1,
    arithmetic(Math.ceil, (x) => rescale(x, 0, 'ceiling')),
  ),
  min: builtin(
    'min(a, b, …)',
    'The smallest of some numbers.',
    1,
    Infinity,
    arithmetic(Math.min, extreme(-1)),
  ),
  max: builtin('max(a, b, …)', 'The largest of some numbers.', 1, Infinity, arithmetic(Math.max, extreme(1))),
  number: builtin('number(x)', 'Quoted digits as a number, else null.', 1, 1, UNARY['+']),
  lower: builtin(
    'lower(text)',
    'In lower case.',
    1,
    1,
    onText((text) => text.toLowerCase()),
  ),
  upper: builtin(
    'upper(text)',
    'In upper case.',
    1,
    1,
    onText((text) => text.toUpperCase()),
  ),
  length: builtin(
    'length(text)',
    'How many characters it has.',
    1,
    1,
    onText((text) => text.length),
  ),
  contains: builtin(
    'contains(text, part)',
    'Whether the part is anywhere in the text.',
    2,
    2,
    textTest((text, part) => text.includes(part)),
  ),
  startsWith: builtin(
    'startsWith(text, part)',
    'Whether the text begins with the part.',
    2,
    2,
    textTest((text, part) => text.startsWith(part)),
  ),
  endsWith: builtin(
    'endsWith(text, part)',
    'Whether the text ends with the part.',
    2,
    2,
    textTest((text, part) => text.endsWith(part)),
  ),
  coalesce: builtin(
    'coalesce(a, b, …)',
    'The first value that is not null.',
    1,
    Infinity,
    (...values) => values.find((value) => value !== null) ?? null,
  ),
  eventTime: builtin('eventTime()', "The record's event time, in epoch milliseconds.", 0, 0),
  field: builtin('field("name")', 'A field whose name has spaces or signs in it.', 1, 1),
};
