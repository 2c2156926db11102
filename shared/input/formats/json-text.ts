import { withLongNumbers } from '../../base/long-numbers';
import type { Row, Value } from '../../base/values';
import { LIMITS } from '../limits';

// One by one, since the bundler inlines only such constants.
export const COMMA = 44;
export const COLON = 58;
export const OPEN_LIST = 91;
export const BACKSLASH = 92;
export const CLOSE_LIST = 93;
export const OPEN = 123;
export const CLOSE = 125;

/** Strings are matched too, so that nothing inside one is taken for a token. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|,(?=\s*[}\]])/g;

const mendToken = (token: string): string => (token.startsWith('"') ? token : token === ',' ? '' : 'null');

function attempt(text: string): Value | undefined {
  try {
    const value = JSON.parse(text) as Value;
    return mayBeRounded(value, 0) ? withLongNumbers(value, text) : value;
  } catch {
    return undefined;
  }
}

/**
 * JSON as programs write it: a number too long for a double becomes text, Python's NaN and
 * Infinity become null, and a trailing comma is allowed. Undefined if it is not JSON even so.
 */
export function parseJson(text: string): Value | undefined {
  const value = attempt(text);
  return value === undefined ? attempt(text.replace(TOKEN, mendToken)) : value;
}

/** Looking at the values is several times faster than searching the text, and clears most rows. */
function mayBeRounded(value: Value, depth: number): boolean {
  if (typeof value === 'number') {
    // Seconds with nine decimals can round to a whole number.
    return Math.abs(value) >= 1e8 && (Math.abs(value) < 1e11 || !Number.isSafeInteger(value));
  }
  if (typeof value !== 'object' || depth > LIMITS.nesting) return false;
  const object = value as Row;
  for (const name in object) if (mayBeRounded(object[name]!, depth + 1)) return true;
  return false;
}
