import type { ExpressionParser } from './parser';
import type { Syntax } from './syntax';
import type { Tokens } from './tokens';
import { parseType } from './type-parser';

/** Reads what stands between a function's brackets. */
type Form = (parser: ExpressionParser) => Syntax[];

/** The next few words as one operand. */
function words(tokens: Tokens, count = 1): Syntax {
  const first = tokens.peek();
  if (first.kind !== 'word') throw tokens.unexpected('a unit such as MINUTE');
  const word = Array.from({ length: count }, () => tokens.next().key).join(' ');
  return { kind: 'word', word, ...tokens.since(first) };
}

function type(tokens: Tokens): Syntax {
  const first = tokens.peek();
  return { kind: 'type', type: parseType(tokens), ...tokens.since(first) };
}

/** Operands in the order written, each after a comma or the word given for its place. */
const separatedBy =
  (...separators: string[]): Form =>
  (parser) => {
    const operands = [parser.operand()];
    for (const separator of separators)
      if (parser.tokens.takeAny(separator, ',')) operands.push(parser.operand());
    return operands;
  };

/** [part, text, start?] */
const position: Form = (parser) => {
  const part = parser.operand();
  parser.tokens.expect('IN');
  return [part, ...separatedBy('FROM')(parser)];
};

/** [value, type] */
const cast: Form = (parser) => {
  const value = parser.expression();
  parser.tokens.expect('AS');
  return [value, type(parser.tokens)];
};

/** [unit, …values] */
const unitFirst =
  (separator: string): Form =>
  (parser) => {
    const unit = words(parser.tokens);
    parser.tokens.expect(separator);
    return [unit, ...parser.expressions()];
  };

/** [value, unit?] */
const rounding: Form = (parser) => {
  const value = parser.expression();
  return parser.tokens.take('TO') ? [value, words(parser.tokens)] : [value];
};

/** [side, text, characters?] */
const trim: Form = (parser) => {
  const { tokens } = parser;
  const { from, to } = tokens.peek();
  const side: Syntax = {
    kind: 'word',
    word: tokens.takeAny('LEADING', 'TRAILING', 'BOTH') ?? 'BOTH',
    from,
    to,
  };
  if (tokens.take('FROM')) return [side, parser.expression()];
  const first = parser.expression();
  return tokens.take('FROM') ? [side, parser.expression(), first] : [side, first];
};

/** The operands, then each further word, with a type after RETURNING and a value after DEFAULT. */
const withClauses: Form = (parser) => {
  const { tokens } = parser;
  const operands = parser.expressions();
  while (tokens.peek().kind === 'word') {
    const { key } = tokens.peek();
    operands.push(words(tokens));
    if (key === 'RETURNING') operands.push(type(tokens));
    if (key === 'DEFAULT') operands.push(parser.expression());
  }
  return operands;
};

/** [key, value, key, value, …], then the word "NULL ON NULL" or "ABSENT ON NULL" if it is there. */
const jsonObject: Form = (parser) => {
  const { tokens } = parser;
  const onNull = (): boolean => tokens.peek(1).key === 'ON';
  const pair = (): Syntax[] => {
    tokens.take('KEY');
    const key = parser.expression();
    tokens.expectAny('VALUE', ':');
    return [key, parser.expression()];
  };
  const operands = tokens.sees(')') || onNull() ? [] : tokens.list(pair).flat();
  return onNull() ? [...operands, words(tokens, 3)] : operands;
};

/** The functions that have words between their operands. */
export const CALL_FORMS: Readonly<Record<string, Form>> = {
  CAST: cast,
  TRY_CAST: cast,
  EXTRACT: unitFirst('FROM'),
  TIMESTAMPADD: unitFirst(','),
  TIMESTAMPDIFF: unitFirst(','),
  FLOOR: rounding,
  CEIL: rounding,
  CEILING: rounding,
  TRIM: trim,
  SUBSTRING: separatedBy('FROM', 'FOR'),
  POSITION: position,
  OVERLAY: separatedBy('PLACING', 'FROM', 'FOR'),
  JSON_VALUE: withClauses,
  JSON_QUERY: withClauses,
  JSON_EXISTS: withClauses,
  JSON_ARRAY: (parser) => (parser.tokens.sees(')') ? [] : withClauses(parser)),
  JSON_ARRAYAGG: withClauses,
  JSON_OBJECT: jsonObject,
  JSON_OBJECTAGG: jsonObject,
};
