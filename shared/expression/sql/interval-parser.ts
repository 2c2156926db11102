import type { TextRange } from '../../base/problem';
import type { Syntax } from './syntax';
import type { Tokens } from './tokens';

export const UNITS = 'YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND'.split(' ');

/** What follows the word INTERVAL, which is `first`. */
export function parseInterval(tokens: Tokens, first: TextRange): Syntax {
  const sign = tokens.takeAny('-', '+') === '-' ? '-' : '';
  const amount = tokens.peek().kind === 'number' ? tokens.next() : tokens.text('an amount');
  return parseUnits(tokens, first, (sign + amount.text.trim()).replace(/^--/, ''));
}

/** The units after an amount. */
export function parseUnits(tokens: Tokens, first: TextRange, text: string): Syntax {
  const unitOf = (): [unit: string, precision?: number] => {
    const unit = UNITS.find((each) => tokens.takeAny(each, `${each}S`));
    if (!unit) throw tokens.unexpected("a unit, as in INTERVAL '5' SECOND or INTERVAL '0.2' SECOND,");
    const digits = (): number => tokens.integer('a precision');
    return [unit, tokens.sees('(') ? tokens.inBrackets(() => tokens.list(digits))[0] : undefined];
  };
  const [unit, precision] = unitOf();
  const toUnit = tokens.take('TO') ? unitOf()[0] : undefined;
  return { kind: 'interval', text, unit, toUnit, precision, ...tokens.since(first) };
}
