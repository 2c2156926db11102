import { formatNumber } from '../../base/words';
import type { FieldType } from '../../schema/field-type';
import type { Stream } from '../../schema/stream';
import { CHAIN, chained } from '../chain';
import type { Expression } from '../tree';
import type { Call, Resolver } from './calls';
import { SQL_FUNCTIONS } from './functions';
import { JSON_TESTS } from './functions/json';
import { resolveInterval, resolveLiteral } from './literals';
import { ARITHMETIC } from './operators/arithmetic';
import { CASTS } from './operators/cast';
import { COMPARISONS } from './operators/comparison';
import { LOGIC } from './operators/logic';
import { memberOf, STRUCTURES } from './operators/structures';
import { TEXT_OPERATORS } from './operators/text';
import { TIME_OPERATORS } from './operators/time-arithmetic';
import { parseSql } from './parser';
import { ownLimit, refusalAt, type CallSyntax, type NameSyntax, type Syntax } from './syntax';
import { unknownFunction } from './unknown-function';

export { memberOf };

/** Gives names their meaning. */
export interface Scope {
  column(name: NameSyntax): Expression;
  /** Asked first, for every part: what takes its place, as a column does for an aggregate. */
  standIn?(part: Syntax): Expression | undefined;
}

/** Spread into a call, more would overflow the stack. */
const MAX_OPERANDS = 10_000;

const OPERATORS: Readonly<Record<string, Resolver>> = {
  ...LOGIC,
  ...COMPARISONS,
  ...ARITHMETIC,
  ...TEXT_OPERATORS,
  ...STRUCTURES,
  ...CASTS,
  ...TIME_OPERATORS,
  ...JSON_TESTS,
};

/** Unless it is in backticks, Flink takes this name as the function. */
export const isPi = ({ path, from, to }: NameSyntax): boolean =>
  to - from === 2 && path[0]!.toUpperCase() === 'PI';

function resolveChain({ operands, from }: CallSyntax, scope: Scope): Expression {
  return chained(resolveSql(operands[0]!, scope), (operands.length - 1) / 2, (left, index) => {
    const [before, sign, right] = operands.slice(2 * index, 2 * index + 3) as [
      Syntax,
      Syntax & { word: string },
      Syntax,
    ];
    const [name, places] = [sign.word, [{ from, to: before.to }, right]];
    const both = [left, resolveSql(right, scope)];
    return OPERATORS[name]!({ name, usage: name, operands: both, places, words: [], from, to: right.to });
  });
}

function resolveCall(syntax: CallSyntax, scope: Scope): Expression {
  const { name, from, to } = syntax;
  if (name === CHAIN) return resolveChain(syntax, scope);
  const [first] = syntax.operands;
  // The sign is part of a number, so that -2147483648 is an INT.
  if (name === '-' && syntax.operands.length === 1 && first?.kind === 'literal' && first.form === 'NUMBER')
    return resolveLiteral({ ...first, text: `-${first.text}`, from });

  const known = Object.hasOwn(SQL_FUNCTIONS, name) ? SQL_FUNCTIONS[name] : undefined;
  const resolve = known?.resolve ?? (Object.hasOwn(OPERATORS, name) ? OPERATORS[name] : undefined);
  if (!resolve) throw unknownFunction(syntax, Object.keys(SQL_FUNCTIONS));
  if (syntax.distinct || syntax.filter || syntax.over)
    throw refusalAt(syntax, `${name} is no aggregate, so it takes no DISTINCT, FILTER or OVER.`);
  if (syntax.operands.length > MAX_OPERANDS)
    throw ownLimit(syntax, `a list of more than ${formatNumber(MAX_OPERANDS)} values`);

  const call: Call = { name, usage: known?.usage ?? name, operands: [], places: [], words: [], from, to };
  for (const part of syntax.operands) {
    if (part.kind === 'word') call.words.push(part);
    else if (part.kind === 'type') call.target = part.type;
    else {
      call.operands.push(resolvePart(part, scope, name));
      call.places.push(part);
    }
  }
  return resolve(call);
}

function resolvePart(syntax: Syntax, scope: Scope, caller?: string): Expression {
  const standIn = scope.standIn?.(syntax);
  if (standIn) return standIn;
  switch (syntax.kind) {
    case 'name':
      return isPi(syntax)
        ? resolveCall({ ...syntax, kind: 'call', name: 'PI', operands: [] }, scope)
        : scope.column(syntax);
    case 'literal':
      return resolveLiteral(syntax);
    case 'interval':
      return resolveInterval(syntax);
    case 'member':
      return memberOf(resolveSql(syntax.row, scope), syntax.name, syntax);
    case 'call':
      if (syntax.name === 'JSON' && caller !== 'JSON_OBJECT' && caller !== 'JSON_ARRAY')
        throw refusalAt(syntax, 'JSON can only stand inside JSON_OBJECT or JSON_ARRAY.');
      return resolveCall(syntax, scope);
    default:
      throw refusalAt(syntax, 'A value must stand here.');
  }
}

/** Finds the meaning and the type of each part. Throws `BadInput` for what Flink refuses, or Tidemark cannot run. */
export function resolveSql(syntax: Syntax, scope: Scope): Expression {
  return resolvePart(syntax, scope);
}

export function fieldOf(name: string, type: FieldType | undefined): Expression {
  return { kind: 'field', name, type };
}

/** A name is the longest dotted path that has a type, and then its members. Any other is a field with no type. */
export function scopeOf({ types }: Pick<Stream, 'types'>): Scope {
  return {
    column(name) {
      const { path } = name;
      for (let length = path.length; length > 0; length--) {
        const field = path.slice(0, length).join('.');
        if (!types.has(field)) continue;
        return path
          .slice(length)
          .reduce((row, member) => memberOf(row, member, name), fieldOf(field, types.get(field)));
      }
      return fieldOf(path.join('.'), undefined);
    },
  };
}

export function sqlExpressionOf(text: string, stream: Pick<Stream, 'types'>): Expression {
  return resolveSql(parseSql(text), scopeOf(stream));
}
