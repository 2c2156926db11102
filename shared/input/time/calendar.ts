import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** The calendar repeats after this long. `Date.UTC` would read the years below 100 as the 1900s. */
const CYCLE = { years: 400, length: 146_097 * DAY };

/** Hours ahead of UTC. Names with several meanings, such as CST, IST and BST, are left out. */
const ZONE_NAMES: Readonly<Record<string, number>> = {
  Z: 0,
  UT: 0,
  UTC: 0,
  GMT: 0,
  WET: 0,
  WEST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  JST: 9,
  KST: 9,
  AEST: 10,
  AEDT: 11,
  EST: -5,
  EDT: -4,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
};

/** Midnight of a date as if in UTC; NaN if there is no such date. */
export function dateValue(year: number, month: number, day: number): number {
  if (!(year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1)) return NaN;
  const midnight = Date.UTC(year + CYCLE.years, month - 1, day);
  return day > 28 && midnight >= Date.UTC(year + CYCLE.years, month) ? NaN : midnight - CYCLE.length;
}

/** Time since midnight; NaN if no clock shows it. `half` is "am" or "pm" on a twelve-hour clock. */
export function clockValue(hour: number, minute: number, second: number, half?: string): number {
  if (half !== undefined) {
    if (hour > 12) return NaN;
    return clockValue((hour % 12) + (/^p/i.test(half) ? 12 : 0), minute, second);
  }
  const valid = hour < 24 ? minute < 60 && second <= 60 : hour === 24 && minute + second === 0;
  return valid ? hour * HOUR + minute * MINUTE + second * SECOND : NaN;
}

/** The whole milliseconds in the digits after a second's point. */
export function fractionValue(digits = ''): number {
  return Number(digits.slice(0, 3).padEnd(3, '0'));
}

/** From 1 to 12 for an English name or its first three or more letters, else NaN. */
export function monthNamed(name: string): number {
  const start = name.toLowerCase();
  return (start.length >= 3 && MONTHS.findIndex((month) => month.startsWith(start)) + 1) || NaN;
}

/** Two digits mean 1969 to 2068, as in POSIX. */
export function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length === 2) return year + (year < 69 ? 2000 : 1900);
  return digits.length === 4 ? year : NaN;
}

/** How far ahead of UTC `Z`, `CET`, `+0100` or `GMT-5` is; NaN for anything else. */
export function offsetValue(text: string): number {
  const match = /^(?:utc|gmt)? ?([+-])(\d\d?)(?::?([0-5]\d))?$/i.exec(text);
  if (!match) return (ZONE_NAMES[text.toUpperCase()] ?? NaN) * HOUR;
  const size = Number(match[2]) * HOUR + Number(match[3] ?? 0) * MINUTE;
  return size > 18 * HOUR ? NaN : match[1] === '-' ? -size : size;
}
