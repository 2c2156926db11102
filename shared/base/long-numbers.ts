// A long number has more digits than a double holds: an id, or seconds down to the nanosecond. As a value it is its
// digits, as text.

/** A long number keeps this many decimals. */
export const LONG_DECIMALS = 20;

/** Whether a double would change what these digits say. */
export function losesDigits(whole: string, fraction = ''): boolean {
  if (Number(whole) > Number.MAX_SAFE_INTEGER) return true;
  if (whole.length < 9) return false;
  const digits = `${whole}.${fraction.slice(0, LONG_DECIMALS)}`.replace(/\.?0*$/, '');
  return String(Number(digits)) !== digits;
}

/** It stops short of the largest double, so that each has a double near it. */
const LONG = /^[+-]?0*([1-9]\d{8,307})(?:\.(\d*))?$/;

export function isLong(value: unknown): boolean {
  const match = typeof value === 'string' && value.length >= 16 && LONG.exec(value);
  return !!match && losesDigits(match[1]!, match[2]);
}

/** Digits that sort as text, for a long number or else for the double `near`, as that prints. */
function sortable(value: unknown, near: number): string {
  const [digits, exponent] = String(Math.abs(near)).split('e+') as [string, string?];
  const printed = exponent ? digits.replace('.', '').padEnd(Number(exponent) + 1, '0') : digits;
  const [whole = '', fraction = ''] = isLong(value)
    ? LONG.exec(value as string)!.slice(1)
    : printed.split('.');
  return `${String(whole.length).padStart(3, '0')}${whole}${fraction.replace(/0+$/, '')}`;
}

/** Orders two numbers, in quotes or not, that both round to the double `near`. */
export function compareNeighbours(a: unknown, b: unknown, near: number): number {
  if (a === b || !(isLong(a) || isLong(b))) return 0;
  const [left, right] = [sortable(a, near), sortable(b, near)];
  return left === right ? 0 : left < right === near > 0 ? -1 : 1;
}

const MAY_BE_LONG = /(?:^|[:,[])\s*-?(?:\d{16}|\d{9,15}\.\d\d)/;
/** Strings are matched too, so that nothing inside one is taken for a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(\d+)(?:\.(\d+))?([eE][-+]?\d+)?/g;

/** What `JSON.parse` made of some JSON, with the digits of its long numbers put back. */
export function withLongNumbers<Parsed>(parsed: Parsed, json: string): Parsed {
  if (!MAY_BE_LONG.test(json)) return parsed;
  const quoted = json.replace(TOKEN, (token, whole?: string, fraction?: string, exponent?: string) =>
    whole !== undefined && exponent === undefined && losesDigits(whole, fraction) ? `"${token}"` : token,
  );
  return quoted.length === json.length ? parsed : (JSON.parse(quoted) as Parsed);
}
