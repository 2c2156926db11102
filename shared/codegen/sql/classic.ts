import { isLong } from '../../base/long-numbers';
import { BadInput } from '../../base/problem';
import { asNumber as numberIn, type Value } from '../../base/values';
import { CHAIN, SO_FAR } from '../../expression/chain';
import { parseExpression, type Expression } from '../../expression/parse';
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  isFloating,
  isInteger,
  isNumeric,
  MAX_PRECISION,
  STRING,
} from '../../expression/sql/types';
import { sqlText } from '../../expression/sql/words';
import { isTimestamp } from '../../schema/field-type';
import type { GraphNode } from '../../schema/graph';
import { typed } from './expressions';
import { isStruct, operandAt, partAt, valueOf, type Part, type Shape } from './relation';
import type { ScriptWriter } from './script-writer';
import { Binds, cast, Column, joined, listOf, NULL, operand, sql, type Sql, type Term } from './text';

// The classic syntax in SQL. It has no types and no three-valued logic, and a time is its epoch milliseconds.

const test = (text: Sql, binds: number = Binds.Test): Term => ({ sql: text, type: BOOLEAN, binds });
const call = (name: string, ...terms: Term[]): Term => typed(sql`${name}(${listOf(terms)})`);
const isNull = ({ type }: Term): boolean => type.kind === 'NULL';

function infix(a: Term, operator: string, b: Term, binds: number): Term {
  return typed(sql`${operand(a, binds)} ${operator} ${operand(b, binds + 1)}`, binds);
}

/** A control character is written by its code, so that the script shows it, and a terminal does not obey it. */
function textLiteral(text: string): Term {
  const parts = text
    .split(/(\p{Cc})/u)
    .flatMap((part, at) => (at % 2 ? `CHR(${part.charCodeAt(0)})` : part ? sqlText(part) : []));
  return {
    sql: parts.join(' || ') || "''",
    type: STRING,
    binds: parts.length > 1 ? Binds.Product : undefined,
  };
}

function literal(value: Value): Term {
  if (value === null) return NULL;
  if (typeof value === 'string' && !isLong(value)) return textLiteral(value);
  return typed(`${value as number | boolean}`.toUpperCase());
}

/** Digits in quotes count as a number, and anything else is null. */
export function asNumber(term: Term): Term {
  const { type, sql: own } = term;
  if (isNumeric(type)) return term;
  if (isTimestamp(type))
    return typed(sql`EXTRACT(EPOCH FROM ${own}) * 1000 + EXTRACT(MILLISECOND FROM ${own})`, Binds.Sum);
  return type.kind === 'STRING' ? cast(term, DOUBLE, 'TRY_CAST') : cast(NULL, DOUBLE);
}

export function asDouble(term: Term): Term {
  const number = asNumber(term);
  return isFloating(number.type) ? number : cast(number, DOUBLE);
}

function asText(term: Term): Term {
  if (term.type.kind === 'STRING') return term;
  const text = cast(isTimestamp(term.type) ? asNumber(term) : term, STRING);
  if (term.type.kind === 'BOOLEAN') return call('LOWER', text);
  // SQL writes 2.0 for 2.
  return isFloating(term.type) ? call('REGEXP_REPLACE', text, literal('\\.0$'), literal('')) : text;
}

/** Two values as SQL can compare them. Undefined if they are never equal. */
function comparable(a: Term, b: Term): [Term, Term] | undefined {
  if (a.type.kind === b.type.kind) return [a, b];
  const isNumber = ({ type }: Term): boolean => isNumeric(type) || isTimestamp(type);
  return isNumber(a) || isNumber(b) ? [asNumber(a), asNumber(b)] : undefined;
}

const isConstant = (expression: Expression): boolean =>
  expression.kind === 'literal' ||
  (expression.kind === 'call' && expression.name === '-' && expression.operands.every(isConstant));

export const textOrder = ({ name }: GraphNode): string =>
  `SQL orders text by its characters, where ${name} orders digits in quotes as numbers. For numbers, use number().`;

/** SQL's fractions are exact, and the classic syntax has doubles for all but a long number. */
function inDoubles([a, b]: Term[]): Term[] {
  const isShort = ({ type }: Term): boolean => type.kind === 'DECIMAL' && type.precision < MAX_PRECISION;
  const isLongNumber = (term: Term): boolean => term.type.kind === 'DECIMAL' && !isShort(term);
  const both = [a!, b!];
  return both.some(isShort) && !both.some((term) => isFloating(term.type) || isLongNumber(term))
    ? [asDouble(a!), b!]
    : both;
}

const piecesOf = (text: Sql): Sql[] => (Array.isArray(text) ? (text as Sql[]).flatMap(piecesOf) : [text]);

const LOGIC = ['&&', '||', '!', '==', '!=', '<', '<=', '>', '>=', 'contains', 'startsWith', 'endsWith'];

class Translation {
  /** Stands for all that comes before the stretch of a chain that is being written. */
  private soFar?: Term;

  constructor(
    private readonly script: ScriptWriter,
    private readonly node: GraphNode,
    private readonly input: Shape,
  ) {}

  /** TRUE where it is true, and otherwise FALSE or NULL. */
  condition(expression: Expression): Term {
    if (expression.kind !== 'call' || !LOGIC.includes(expression.name)) {
      const term = this.term(expression);
      return term.type.kind === 'BOOLEAN' ? term : literal(false);
    }
    const { name, operands } = expression;
    const [first, second] = operands as [Expression, Expression];
    if (name === '!') return test(sql`${operand(this.condition(first), Binds.Sum)} IS NOT TRUE`);
    if (name === '&&' || name === '||') {
      const [word, binds] = name === '&&' ? [' AND ', Binds.And] : [' OR ', Binds.Or];
      return test(
        joined(
          [first, second].map((each) => operand(this.condition(each), binds)),
          word,
        ),
        binds,
      );
    }
    if (name === '==' || name === '!=') return this.equality(name === '==', first, second);
    const [a, b] = [this.term(first), this.term(second)];
    if (name === 'contains') return test(sql`POSITION(${asText(b).sql} IN ${asText(a).sql}) > 0`);
    if (/^\w/.test(name)) return call(name.toUpperCase(), asText(a), asText(b));
    const mayBeDigits = (each: Expression): boolean =>
      each.kind !== 'literal' || numberIn(each.value) !== undefined;
    if ([a, b].every(({ type }) => type.kind === 'STRING') && operands.every(mayBeDigits))
      this.script.caveat(this.node, textOrder(this.node));
    const pair = isNull(a) || isNull(b) || a.type.kind === 'BOOLEAN' ? undefined : comparable(a, b);
    return pair
      ? test(sql`${operand(pair[0], Binds.Sum)} ${name} ${operand(pair[1], Binds.Sum)}`)
      : literal(false);
  }

  part(expression: Expression): Part {
    if (expression.kind === 'literal') return literal(expression.value);
    if (expression.kind === 'field') return operandAt(this.input.record, expression.name);
    const { name, operands } = expression;
    if (name === CHAIN) return this.chain(operands);
    if (name === SO_FAR) return this.soFar!;
    if (LOGIC.includes(name)) {
      const term = this.condition(expression);
      return name === '!' || name === '!=' ? term : test(sql`${operand(term, Binds.Sum)} IS TRUE`);
    }
    if (name === '?:') {
      const [then, otherwise] = this.alike(operands.slice(1));
      return typed(
        sql`CASE WHEN ${this.condition(operands[0]!).sql} THEN ${then!.sql} ELSE ${otherwise!.sql} END`,
      );
    }
    if (name === 'coalesce') return call('COALESCE', ...this.alike(operands));
    if (name === 'eventTime') {
      if (!this.input.time)
        throw new BadInput({ message: `SQL has no eventTime() here. ${this.input.whyUntimed ?? ''}`.trim() });
      return asNumber(this.input.time);
    }
    const terms = operands.map((each) => this.term(each));
    if (name === 'lower' || name === 'upper') return call(name.toUpperCase(), asText(terms[0]!));
    if (name === 'length') return call('CHAR_LENGTH', asText(terms[0]!));
    if (name === '+' && terms.length === 2 && terms.some(({ type }) => type.kind === 'STRING'))
      return infix(asText(terms[0]!), '||', asText(terms[1]!), Binds.Product);
    return this.arithmetic(name, terms.map(asNumber), operands[1]);
  }

  /** Each stretch is typed alone, since to type all that has been written at each operator would take its square. */
  private chain([first, ...stretches]: readonly Expression[]): Term {
    const outer = this.soFar;
    let whole = this.term(first!);
    for (const stretch of stretches) {
      const [before, mark] = [whole.sql, new Column('', whole.type)];
      this.soFar = { sql: mark, type: whole.type, binds: whole.binds };
      const term = this.term(stretch);
      const pieces = piecesOf(term.sql);
      // An operator that writes its operand twice would double the text with each stretch.
      const isRepeated = pieces.filter((piece) => piece === mark).length > 1;
      whole = { ...term, sql: pieces.flatMap((piece) => (piece === mark ? piecesOf(before) : [piece])) };
      if (isRepeated) typed(whole.sql);
    }
    this.soFar = outer;
    return whole;
  }

  private term(expression: Expression): Term {
    return valueOf(this.part(expression));
  }

  /** Values of which one is chosen. */
  private alike(expressions: readonly Expression[]): Term[] {
    const terms = expressions.map((each) => this.term(each));
    if (terms.every(isNull)) return terms.map(asText);
    const isMixed = terms.some(({ type }) => isNumeric(type));
    return terms.map((term) => (isMixed && isTimestamp(term.type) ? asNumber(term) : term));
  }

  private equality(isEqual: boolean, first: Expression, second: Expression): Term {
    const parts = [this.part(first), this.part(second)];
    if (parts.includes(NULL)) {
      const other = parts.find((part) => part !== NULL);
      const term = other && (isStruct(other) ? other.witness : other);
      if (!term) return literal(isEqual === !other);
      return test(sql`${operand(term, Binds.Sum)} IS ${isEqual ? '' : 'NOT '}NULL`);
    }
    const [a, b] = parts.map((part) => valueOf(part)) as [Term, Term];
    const pair = comparable(a, b);
    if (!pair) {
      const both = test(
        sql`${operand(a, Binds.Sum)} IS NULL AND ${operand(b, Binds.Sum)} IS NULL`,
        Binds.And,
      );
      return isEqual ? both : test(sql`NOT (${both.sql})`, Binds.And);
    }
    const operator = !isEqual
      ? 'IS DISTINCT FROM'
      : [first, second].some(isConstant)
        ? '='
        : 'IS NOT DISTINCT FROM';
    return test(sql`${operand(pair[0], Binds.Sum)} ${operator} ${operand(pair[1], Binds.Sum)}`);
  }

  private arithmetic(name: string, numbers: Term[], second: Expression | undefined): Term {
    const [a, b] = (numbers.length === 2 && !/^\w/.test(name) ? inDoubles(numbers) : numbers) as [
      Term,
      Term | undefined,
    ];
    if (name === 'number' || (name === '+' && !b)) return a;
    if (name === 'min' || name === 'max')
      return b ? call(name === 'min' ? 'LEAST' : 'GREATEST', ...numbers) : a;
    if (name === 'round') return rounded(a, b, second);
    if (/^\w/.test(name)) return call(name.toUpperCase(), a);
    if (!b) return typed(sql`-${operand(a, Infinity)}`, Binds.Sign);
    // Flink's INT wraps around.
    const wide = [a, b].every(({ type }) => isInteger(type) && type.kind !== 'BIGINT') ? cast(a, BIGINT) : a;
    if (name !== '/' && name !== '%') return infix(wide, name, b, name === '*' ? Binds.Product : Binds.Sum);
    const divisor = second!.kind === 'literal' && second!.value !== 0 ? b : call('NULLIF', b, literal(0));
    if (name === '/') return infix(isFloating(b.type) ? a : asDouble(a), '/', divisor, Binds.Product);
    if (![a, b].some(({ type }) => isFloating(type))) return call('MOD', a, divisor);
    const whole = call('TRUNCATE', infix(asDouble(a), '/', divisor, Binds.Product));
    return infix(a, '-', infix(b, '*', whole, Binds.Product), Binds.Sum);
  }
}

/** SQL's ROUND takes a half away from zero, and goes by decimal digits. Here a half goes up. */
function rounded(x: Term, digits: Term | undefined, written: Expression | undefined): Term {
  const nearest = (term: Term): Term => call('FLOOR', infix(asDouble(term), '+', literal(0.5), Binds.Sum));
  if (!digits) return isInteger(x.type) ? x : nearest(x);
  const scale =
    written?.kind === 'literal' && typeof written.value === 'number'
      ? literal(10 ** written.value)
      : call('POWER', literal(10), digits);
  return infix(nearest(infix(asDouble(x), '*', scale, Binds.Product)), '/', scale, Binds.Product);
}

/** A bare field stays what it is, whatever is known of it. */
export function classicPart(script: ScriptWriter, node: GraphNode, text: string, input: Shape): Part {
  const expression = parseExpression(text);
  return expression.kind === 'field'
    ? partAt(input.record, expression.name)
    : new Translation(script, node, input).part(expression);
}

export function classicCondition(script: ScriptWriter, node: GraphNode, text: string, input: Shape): Term {
  return new Translation(script, node, input).condition(parseExpression(text));
}
