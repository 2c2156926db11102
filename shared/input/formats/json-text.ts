import type { Value } from '../../base/values';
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
  const plain = LONG_NUMBER.test(text) ? undefined : attempt(text);
  return plain === undefined ? attempt(text.replace(TOKEN, mendToken)) : plain;
}
