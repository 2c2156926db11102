import { withLongNumbers } from '../../shared/base/long-numbers';
import type { Value } from '../../shared/base/values';
import { spelledNumber } from '../../shared/input/formats/numbers';
import { textOf } from './scope';

const DECIMAL = /^[-+]?\d*\.?\d*(?:e[-+]?\d+)?$/i;

/**
 * What is typed into a cell: a number or JSON where it reads as that, else text. `007` and a long id
 * stay text. Among numbers, `1,200` and `12,50` are numbers too.
 */
export function cellValue(text: string, amongNumbers: boolean): Value | undefined {
  if (text === '') return undefined;
  if (amongNumbers || DECIMAL.test(text.trim())) {
    const number = [spelledNumber(text, 'point'), spelledNumber(text, 'comma')].find(Number.isFinite);
    if (number !== undefined) return number;
  }
  try {
    const value = withLongNumbers(JSON.parse(text) as Value, text);
    return typeof value === 'number' && String(value) !== text ? text : value;
  } catch {
    return text;
  }
}

/** Text that would read as something else is shown in quotes. */
export function cellText(value: Value | undefined, amongNumbers: boolean): string {
  const misleads = typeof value === 'string' && cellValue(value, amongNumbers) !== value;
  return misleads ? JSON.stringify(value) : textOf(value);
}
