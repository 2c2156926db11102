import jsep from 'jsep';
import { isLong } from '../base/long-numbers';
import { BadInput } from '../base/problem';
import type { Value } from '../base/values';
import { didYouMean, formatNumber, quote } from '../base/words';
import { balanced, chained, LONGEST_TREE } from './chain';
import { BINARY, FUNCTIONS, UNARY } from './functions';
import { callOf, literalOf, type Compile, type Expression } from './tree';

export { fieldsIn, type Expression } from './tree';

export const MAX_EXPRESSION_LENGTH = 200_000;
export const MAX_EXPRESSION_DEPTH = 500;
/** Spread into a call, more would overflow the stack. */
const MAX_OPERANDS = 10_000;
/** So many choices in a row are tested as one, to see whether any holds. */
const CHOICES_IN_GROUP = 50;

const unaryOf = (name: string, operands: Expression[]): Expression =>
  callOf(name, undefined, operands, ([a]) => {
    const apply = UNARY[name]!;
    return (record) => apply(a!(record));
  });

const binaryOf = (name: string, operands: Expression[]): Expression =>
  callOf(name, undefined, operands, ([a, b]) => {
    const apply = BINARY[name]!;
    return (record) => apply(a!(record), b!(record));
  });

const functionOf = (name: string, operands: Expression[]): Expression =>
  callOf(name, undefined, operands, (readers) => {
    const apply = FUNCTIONS[name]!.apply!;
    return (record) => apply(...readers.map((read) => read(record)));
  });

const choose: Compile =
  ([test, then, otherwise]) =>
  (record) =>
    test!(record) === true ? then!(record) : otherwise!(record);

const choiceOf = (operands: Expression[]): Expression => callOf('?:', undefined, operands, choose);

/** `a ? x : b ? y : … : otherwise`. A long one goes by groups, so that its tree is low. */
function choicesOf(choices: [test: Expression, then: Expression][], otherwise: Expression): Expression {
  if (choices.length <= LONGEST_TREE)
    return choices.reduceRight((rest, choice) => choiceOf([...choice, rest]), otherwise);
  const groups: typeof choices = [];
  for (let from = 0; from < choices.length; from += CHOICES_IN_GROUP) {
    const group = choices.slice(from, from + CHOICES_IN_GROUP);
    const any = balanced(
      group.map(([test]) => test),
      (pair) => binaryOf('||', pair),
    );
    groups.push([any, choicesOf(group.slice(0, -1), group.at(-1)![1])]);
  }
  return choicesOf(groups, otherwise);
}

// A global window's pane has no finite time.
const readEventTime: Compile =
  (_operands, { records }) =>
  (record) =>
    Number.isFinite(records.time(record)) ? records.time(record) : null;

const INSTEAD: Readonly<Record<string, string>> = { '===': '==', '!==': '!=', '&': '&&', '|': '||' };
const WORDS: Readonly<Record<string, string>> = { and: '&&', or: '||', not: '!' };

/** Where a name or an operator first stands outside quotes. The parser keeps no positions. */
export function locate(text: string, token: string): number {
  const bare = text.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, (quoted) => ' '.repeat(quoted.length));
  const isWord = /\w/.test(token);
  for (let at = bare.indexOf(token); at >= 0; at = bare.indexOf(token, at + 1)) {
    if (!isWord || !/\w/.test(bare.charAt(at - 1) + bare.charAt(at + token.length))) return at;
  }
  return Math.max(0, text.indexOf(token));
}

/** Reads the classic syntax, which has no types. Throws `BadInput` with the character at fault. */
export function parseExpression(text: string): Expression {
  const refuse = (message: string, token = ''): never => {
    throw new BadInput({ message, character: locate(text, token) });
  };

  function pathOf(node: jsep.CoreExpression): string {
    if (node.type === 'Identifier') return node.name;
    if (node.type === 'ThisExpression') return 'this';
    if (node.type !== 'MemberExpression') return refuse('Only a field can have fields inside it.', '.');
    const property = node.property as jsep.CoreExpression;
    const name = !node.computed ? pathOf(property) : property.type === 'Literal' ? property.value : undefined;
    if (typeof name !== 'string') return refuse('Brackets take the name of a field, in quotes.', '[');
    return `${pathOf(node.object as jsep.CoreExpression)}.${name}`;
  }

  function call(name: string, operands: Expression[]): Expression {
    if (!Object.hasOwn(FUNCTIONS, name)) {
      refuse(`There is no function ${quote(name)}.${didYouMean(name, Object.keys(FUNCTIONS))}`, name);
    }
    const { least, most, usage } = FUNCTIONS[name]!;
    if (operands.length < least || operands.length > most) refuse(`Write this as ${usage}.`, name);
    if (operands.length > MAX_OPERANDS)
      refuse(`This has more than ${formatNumber(MAX_OPERANDS)} operands.`, name);
    if (name === 'eventTime') return callOf(name, undefined, [], readEventTime, 'by record');
    if (name !== 'field') return functionOf(name, operands);
    const named = operands[0]!.kind === 'literal' ? operands[0]!.value : undefined;
    return typeof named === 'string'
      ? { kind: 'field', name: named, type: undefined }
      : refuse(`Write this as ${usage}.`, name);
  }

  function checkOperator(name: string, known: object): void {
    if (!Object.hasOwn(known, name))
      refuse(`There is no operator ${name}.${INSTEAD[name] ? ` Write ${INSTEAD[name]}.` : ''}`, name);
  }

  /** A row of operators leans to the left, and is gone through in a loop, so that its length is no depth. */
  function row(last: jsep.BinaryExpression, depth: number): Expression {
    const isLogic = ({ operator }: jsep.BinaryExpression): boolean => operator === '||' || operator === '&&';
    const continues = (part: jsep.BinaryExpression): boolean =>
      part.type === 'BinaryExpression' && (isLogic(last) ? part.operator === last.operator : !isLogic(part));
    const links: jsep.BinaryExpression[] = [];
    for (let part = last; continues(part); part = part.left as jsep.BinaryExpression) {
      checkOperator(part.operator, BINARY);
      links.push(part);
    }
    links.reverse();
    const below = depth + Math.min(links.length, LONGEST_TREE);
    const first = convert(links[0]!.left, below);
    const rights = links.map(({ right }, index) =>
      convert(right, Math.min(below, depth + links.length - index)),
    );
    return isLogic(last) && links.length > LONGEST_TREE
      ? balanced([first, ...rights], (pair) => binaryOf(last.operator, pair))
      : chained(first, links.length, (left, index) =>
          binaryOf(links[index]!.operator, [left, rights[index]!]),
        );
  }

  function choices(first: jsep.ConditionalExpression, depth: number): Expression {
    const found: [Expression, Expression][] = [];
    const inner = (part: jsep.Expression): Expression =>
      convert(part, depth + Math.min(found.length + 1, LONGEST_TREE));
    let part = first;
    for (; part.type === 'ConditionalExpression'; part = part.alternate as jsep.ConditionalExpression)
      found.push([inner(part.test), inner(part.consequent)]);
    return choicesOf(found, inner(part));
  }

  function convert(parsed: jsep.Expression, depth: number): Expression {
    if (depth > MAX_EXPRESSION_DEPTH) refuse(`This nests more than ${MAX_EXPRESSION_DEPTH} deep.`);
    const node = parsed as jsep.CoreExpression;
    const inner = (part: jsep.Expression): Expression => convert(part, depth + 1);
    switch (node.type) {
      case 'Literal':
        if (typeof node.value === 'number' && !Number.isFinite(node.value))
          refuse('That number is too large.', node.raw);
        return literalOf(isLong(node.raw) ? UNARY['+']!(node.raw) : (node.value as Value));
      case 'Identifier':
      case 'ThisExpression':
      case 'MemberExpression':
        return { kind: 'field', name: pathOf(node), type: undefined };
      case 'UnaryExpression':
        checkOperator(node.operator, UNARY);
        return unaryOf(node.operator, [inner(node.argument)]);
      case 'BinaryExpression':
        return row(node, depth);
      case 'ConditionalExpression':
        return choices(node, depth);
      case 'CallExpression':
        return call(pathOf(node.callee as jsep.CoreExpression), node.arguments.map(inner));
      case 'Compound': {
        if (node.body.length === 0) refuse('This needs an expression such as n >= 3.');
        const names = node.body.map((part) => (typeof part.name === 'string' ? part.name : ''));
        const word = names.find((name) => Object.hasOwn(WORDS, name.toLowerCase()));
        if (word) refuse(`Write ${WORDS[word.toLowerCase()]} for ${quote(word)}.`, word);
        const second = node.body[1]!;
        return refuse(
          'An operator is missing before this. Write a name with spaces as field("its name").',
          typeof second.raw === 'string' ? second.raw : names[1],
        );
      }
      default:
        return refuse('An expression cannot hold a list.', node.type === 'ArrayExpression' ? '[' : ',');
    }
  }

  if (text.length > MAX_EXPRESSION_LENGTH) {
    refuse(`This is longer than ${formatNumber(MAX_EXPRESSION_LENGTH)} characters.`);
  }
  return convert(parseSyntax(text), 0);
}

// jsep's own `? :` calls itself for what follows each colon, so a long row of them would overflow the stack.
jsep.hooks.add('gobble-expression', function (env) {
  const take = (sign: string): boolean => {
    this.gobbleSpaces();
    if (this.char !== sign) return false;
    this.index++;
    return true;
  };
  const choices: { test: jsep.Expression; consequent: jsep.Expression }[] = [];
  let part = this.gobbleBinaryExpression();
  while (part && take('?')) {
    const consequent = this.gobbleExpression() || this.throwError('Expected expression');
    if (!take(':')) this.throwError('Expected :');
    choices.push({ test: part, consequent });
    part = this.gobbleBinaryExpression() || this.throwError('Expected expression');
  }
  env.node = choices.reduceRight<jsep.Expression | undefined>(
    (alternate, choice) => ({ type: 'ConditionalExpression', ...choice, alternate }),
    part,
  );
});

function parseSyntax(text: string): jsep.Expression {
  try {
    return jsep(text);
  } catch (error) {
    const { index = 0, description } = error as { index?: number; description?: string };
    const message =
      description === undefined
        ? `This nests more than ${MAX_EXPRESSION_DEPTH} deep.`
        : `${description.trim()}.${text[index] === '=' ? ' To compare, write ==.' : ''}`;
    throw new BadInput({ message, character: Math.min(index, text.length) });
  }
}

/** How an expression names a field. */
export function fieldExpression(name: string): string {
  const isPlain =
    /^[\p{L}_$][\p{L}\d_$]*(\.[\p{L}_$][\p{L}\d_$]*)*$/u.test(name) && !/^(true|false|null)\b/.test(name);
  return isPlain ? name : `field(${JSON.stringify(name)})`;
}
