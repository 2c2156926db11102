import type { ExpressionParser } from './parser';
import type { Bound, OrderSyntax, OverSyntax } from './syntax';
import { isName } from './tokens';

export function parseOrder(parser: ExpressionParser): OrderSyntax {
  const { tokens } = parser;
  const value = parser.expression();
  const descending = tokens.takeAny('ASC', 'DESC') === 'DESC';
  const nullsFirst = tokens.take('NULLS') ? tokens.expectAny('FIRST', 'LAST') === 'FIRST' : undefined;
  return { value, descending, nullsFirst };
}

function parseBound(parser: ExpressionParser): Bound {
  const { tokens } = parser;
  if (tokens.take('CURRENT', 'ROW')) return { side: 'CURRENT' };
  const offset = tokens.take('UNBOUNDED') ? undefined : parser.operand();
  return { side: tokens.expectAny('PRECEDING', 'FOLLOWING'), offset };
}

function parseFrame(parser: ExpressionParser): OverSyntax['frame'] {
  const { tokens } = parser;
  const first = tokens.peek();
  const by = tokens.takeAny('ROWS', 'RANGE');
  if (!by) return undefined;
  const between = tokens.take('BETWEEN');
  const start = parseBound(parser);
  if (between) tokens.expect('AND');
  const end: Bound = between ? parseBound(parser) : { side: 'CURRENT' };
  return { by, start, end, ...tokens.since(first) };
}

/** What follows `OVER`, or `WINDOW w AS`. */
export function parseOver(parser: ExpressionParser): OverSyntax {
  const { tokens } = parser;
  const first = tokens.peek();
  if (!tokens.sees('('))
    return {
      base: tokens.name('a window in brackets').text,
      partition: [],
      order: [],
      ...tokens.since(first),
    };
  const over = tokens.inBrackets(() => ({
    base: isName(tokens.peek()) ? tokens.next().text : undefined,
    partition: tokens.take('PARTITION', 'BY') ? parser.expressions() : [],
    order: tokens.take('ORDER', 'BY') ? tokens.list(() => parseOrder(parser)) : [],
    frame: parseFrame(parser),
  }));
  return { ...over, ...tokens.since(first) };
}
