import type { Row, Value } from '../../base/values';
import { LIMITS } from '../limits';
import { losesDigits } from './numbers';

const LONG_NUMBER = /[:,[]\s*-?(?:\d{16}|\d{9,15}\.\d\d)/;
/** Strings are matched too, so that nothing inside one is taken for a token. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(\d+)(?:\.(\d+))?([eE][-+]?\d+)?|NaN|-?Infinity|,(?=\s*[}\]])/g;

function mendToken(token: string, whole?: string, fraction?: string, exponent?: string): string {
  if (token.startsWith('"')) return token;
  if (whole === undefined) return token === ',' ? '' : 'null';
  return exponent === undefined && losesDigits(whole, fraction) ? `"${token}"` : token;
}

function attempt(text: string): Value | undefined {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return undefined;
  }
}

/**
 * JSON as programs write it: a number too long for a double becomes text, Python's NaN and
 * Infinity become null, and a trailing comma is allowed. Undefined if it is not JSON even so.
 */
export function parseJson(text: string): Value | undefined {
  const plain = attempt(text);
  const exact = plain !== undefined && !(mayBeRounded(plain, 0) && LONG_NUMBER.test(text));
  return exact ? plain : attempt(text.replace(TOKEN, mendToken));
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
