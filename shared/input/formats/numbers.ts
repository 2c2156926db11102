import { losesDigits } from '../../base/long-numbers';

export type DecimalMark = 'point' | 'comma';

export const POWERS_OF_TEN = Array.from({ length: 16 }, (_, n) => Number(`1e${n}`));
export const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;

/** The value of the four bytes at `at` if all are digits, else -1. It is quicker than one at a time. */
export function fourDigits(view: DataView, at: number): number {
  const word = view.getInt32(at, true);
  const digits = (word - 0x30303030) | 0;
  if (((digits | (word + 0x46464646)) & 0x80808080) !== 0) return -1;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >> 16);
}

/**
 * The number in these bytes if JavaScript would print it just so, else NaN. Nothing is lost by
 * keeping only the number, should its column turn out to be text.
 */
export function plainNumber(bytes: Uint8Array, start: number, end: number): number {
  const negative = bytes[start] === MINUS;
  const first = negative ? start + 1 : start;
  if (end - first > 16 || first === end) return NaN;
  let value = 0;
  let point = -1;
  for (let i = first; i < end; i++) {
    const digit = bytes[i]! - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (bytes[i] === POINT && point < 0) point = i;
    else return NaN;
  }
  if (bytes[first] === ZERO && point !== first + 1 && (end - first > 1 || negative)) return NaN;
  if (point >= 0) {
    if (point === first || point === end - 1 || bytes[end - 1] === ZERO) return NaN;
    value /= POWERS_OF_TEN[end - point - 1]!;
    if (value < 1e-6) return NaN;
  } else if (value > Number.MAX_SAFE_INTEGER) return NaN;
  return negative ? -value : value;
}

const MISSING =
  /^(?:|n\/?a|nan|null|none|nil|\\N|[-–—?.]|--|[-+]?inf(?:inity)?|#(?:n\/a|[a-z]+[!?]|div\/0!))$/i;

/** What exports write where a number is lacking. */
export function isMissing(text: string): boolean {
  return MISSING.test(text.trim());
}

function numberPattern(decimal: string, thousands: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?:[${thousands} '’]\\d{3})+|[1-9]\\d?(?:${thousands === ',' ? ',' : '(?!)'}\\d\\d)+,\\d{3}`;
  return new RegExp(
    `^(${grouped}|0|[1-9]\\d*|(?=[${decimal}]\\d))(?:[${decimal}](\\d*))?(e[-+]?\\d+)?$`,
    'i',
  );
}

const PATTERNS = { point: numberPattern('.', ','), comma: numberPattern(',', '.') };
const NOT_AMOUNTS = /^\+\d[\d ]{7,}$|^(?:[12]\d\d\.){3}[12]\d\d$/; // Phone numbers and IP addresses.

/** A number as people write one: `1.234,5`, `−3`, `(12.50)`, `7-`, `$5`. NaN for other text, and for `007`. */
export function spelledNumber(written: string, mark: DecimalMark): number {
  if (written.length > 60 || NOT_AMOUNTS.test(written)) return NaN;
  const text = written
    .replace(/[\uff0b-\uff19\u00a0\u202f\u2009]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[−–]/, '-')
    .replace(/ ?[$€£¥₹] ?/, '')
    .trim();
  const negated = /^-(.*)$|^\((.*)\)$|^(.*)-$/.exec(text);
  const body = negated ? (negated[1] ?? negated[2] ?? negated[3]!) : text.replace(/^\+/, '');
  const match = PATTERNS[mark].exec(body);
  if (!match) return NaN;
  const whole = match[1]!.replace(/\D/g, '');
  const value = Number(`${whole}.${match[2] ?? ''}${match[3] ?? ''}`);
  if (!Number.isFinite(value) || (!match[3] && losesDigits(whole, match[2]))) return NaN;
  return negated ? 0 - value : value;
}
