import { asText, type Value } from '../base/values';
import { CHAIN, SO_FAR } from '../expression/chain';
import type { Expression } from '../expression/parse';
import { literal } from './java';
import {
  cast,
  isRecord,
  loose,
  typeOfValue,
  unite,
  type Component,
  type RecordType,
  type Scalar,
  type Type,
} from './types';

/** Java that gives a value from a variable `row`. */
export interface Code {
  text: string;
  type: Scalar | RecordType;
  /** Set when Java knows it only as an Object, or as a primitive that may not be the field's. */
  untyped?: boolean;
  /** For the value so far in a chain: set if it is text whatever the fields hold. */
  isText?: boolean;
}

const NULL: Code = { text: '(Object) null', type: 'Void', untyped: true };

/** The components on the way to a field, and what is left of its path for a Json value. */
function pathTo(
  record: RecordType,
  field: string,
): { steps: [RecordType, Component][]; rest?: string } | undefined {
  const exact = record.components.find((each) => each.field === field);
  if (exact) return { steps: [[record, exact]] };
  for (const outer of record.components.filter(
    (each) => each.field !== undefined && field.startsWith(`${each.field}.`),
  )) {
    const rest = field.slice(outer.field!.length + 1);
    const inner = isRecord(outer.type)
      ? pathTo(outer.type, rest)
      : outer.type === 'Json'
        ? { steps: [], rest }
        : undefined;
    if (inner) return { steps: [[record, outer], ...inner.steps], rest: inner.rest };
  }
  const header =
    record.headers && record.components.find((each) => each.field?.toLowerCase() === field.toLowerCase());
  return header ? { steps: [[record, header]] } : undefined;
}

/** A field of a record; null if it has none. */
export function fieldCode(record: RecordType, field: string): Code {
  const path = pathTo(record, field);
  if (!path) return NULL;
  const [[, first], ...inner] = path.steps as [[RecordType, Component], ...[RecordType, Component][]];
  const own = `row.${first.name}()`;
  const text =
    inner.length === 0
      ? own
      : `Optional.ofNullable(${own})${inner.map(([owner, { name }]) => `.map(${owner.name}::${name})`).join('')}.orElse(null)`;
  return path.rest === undefined
    ? { text, type: path.steps.at(-1)![1].type }
    : { text: `at(${text}, ${literal(path.rest)})`, type: 'Json', untyped: true };
}

/** As a field of its type. */
export const typed = ({ text, type, untyped }: Code): string => (untyped ? cast(loose(type), text) : text);

export const condition = ({ text, type, untyped }: Code): string =>
  type === 'Boolean' && !untyped && !/^(row|Optional)\./.test(text) ? text : `isTrue(${text})`;

const COMPARISONS: Readonly<Record<string, string>> = {
  '==': 'eq',
  '!=': 'ne',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
};

const ARITHMETIC: Readonly<Record<string, string>> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'divide',
  '%': 'remainder',
};

/** The other functions are arithmetic. */
const RESULTS: Readonly<Record<string, Scalar>> = {
  lower: 'String',
  upper: 'String',
  length: 'Double',
  contains: 'Boolean',
  startsWith: 'Boolean',
  endsWith: 'Boolean',
};

/** Text may be a long number, and so may what is computed from it. */
export const mayBeLong = ({ type }: Code): boolean => type === 'String' || type === 'Json';

/** Such a field compares with a number in plain Java. */
const isNumberField = ({ text, type }: Code): boolean =>
  (type === 'Long' || type === 'Double') && /^row\.\w+\(\)$/.test(text);

function constant(value: Value): Code {
  if (typeof value === 'number')
    return Number.isSafeInteger(value)
      ? { text: `${value}L`, type: 'Long' }
      : { text: `${value}d`, type: 'Double' };
  return value === null
    ? NULL
    : { text: typeof value === 'string' ? literal(value) : asText(value), type: loose(typeOfValue(value)) };
}

/** For the classic syntax. `timeless` is for the panes of a global window. */
export function expressionCode(
  expression: Expression,
  record: RecordType,
  timeless: boolean,
  soFar?: Code,
): Code {
  if (expression.kind === 'literal') return constant(expression.value);
  if (expression.kind === 'field') return fieldCode(record, expression.name);
  const { name } = expression;
  if (name === 'eventTime') return timeless ? NULL : { text: 'row.eventTime()', type: 'Long' };
  if (name === SO_FAR) return soFar!;
  if (name === CHAIN) return chainCode(expression.operands, record, timeless, soFar);
  const operands = expression.operands.map((operand) => expressionCode(operand, record, timeless, soFar));
  const [a, b, c] = operands as [Code, Code, Code];
  const applied = (helper: string): string => `${helper}(${operands.map(({ text }) => text).join(', ')})`;
  const either = (...codes: Code[]): Scalar =>
    loose(codes.map(({ type }): Type => loose(type)).reduce(unite));
  if (name === '?:')
    return { text: `choose(${condition(a)}, ${b.text}, ${c.text})`, type: either(b, c), untyped: true };

  const computed = (helper: string): Code => ({
    text: applied(helper),
    type: operands.some(mayBeLong) ? 'Json' : 'Double',
    untyped: true,
  });
  if (name === 'coalesce') return { text: applied(name), type: either(...operands), untyped: true };
  if (/^\w/.test(name)) return RESULTS[name] ? { text: applied(name), type: RESULTS[name] } : computed(name);
  if (name === '!') return { text: `!${condition(a)}`, type: 'Boolean' };
  if (operands.length === 1) return computed(name === '-' ? 'negate' : 'number');
  if (name === '&&' || name === '||')
    return { text: `(${condition(a)} ${name} ${condition(b)})`, type: 'Boolean' };
  if (/^[<>]/.test(name) && isNumberField(a) && /^[\d.]+[Ld]$/.test(b.text))
    return { text: `(${a.text} != null && ${a.text} ${name} ${b.text})`, type: 'Boolean' };
  if (COMPARISONS[name]) return { text: applied(COMPARISONS[name]), type: 'Boolean' };
  if (name === '+' && joinsText(expression, soFar))
    return { text: applied('plus'), type: 'String', untyped: true };
  return computed(ARITHMETIC[name]!);
}

/** A function for each stretch, since a compiler can no more follow calls thousands deep than Tidemark can. */
function chainCode(
  [first, ...stretches]: Expression[],
  record: RecordType,
  timeless: boolean,
  outer?: Code,
): Code {
  const variable = outer ? `${outer.text}2` : 'soFar';
  const start = expressionCode(first!, record, timeless, outer);
  let { type } = start;
  let isText = joinsText(first!, outer);
  const steps = stretches.map((stretch) => {
    const soFar = { text: variable, type, untyped: true, isText };
    const code = expressionCode(stretch, record, timeless, soFar);
    [type, isText] = [code.type, joinsText(stretch, soFar)];
    return `.<Object>andThen(${variable} -> ${code.text})`;
  });
  return {
    text: `java.util.function.Function.<Object>identity()${steps.join('')}.apply(${start.text})`,
    type,
    untyped: true,
  };
}

/** Whether it gives text whatever the fields hold: some that is written out, or a + with that. */
function joinsText(part: Expression, soFar?: Code): boolean {
  if (part.kind === 'literal') return typeof part.value === 'string' && /[^\d.+-]/.test(part.value);
  if (part.kind !== 'call') return false;
  if (part.name === SO_FAR) return soFar!.isText === true;
  return (
    part.name === '+' && part.operands.length === 2 && part.operands.some((each) => joinsText(each, soFar))
  );
}

/** How many fields, values and calls the code of an expression has, but for those that a chain puts in functions. */
export function sizeOfCode(part: Expression): number {
  if (part.kind !== 'call') return 1;
  if (part.name === CHAIN) return part.operands.length + sizeOfCode(part.operands[0]!);
  return part.operands.reduce((sum, each) => sum + sizeOfCode(each), 1);
}
