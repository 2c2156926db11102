import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration';
import type { Value } from '../../base/values';
import type { Zone } from '../../base/zone';
import type { FieldType } from '../../schema/field-type';
import { LimitReached } from './failure';

// Dates and times are computed on as `wall` times: what a clock reads, counted in milliseconds as if that were UTC.

/** Leaves room for a zone's offset within what `Date` holds. */
const FURTHEST = 8e15;

export function checkTime(time: number): number {
  if (Math.abs(time) <= FURTHEST) return time;
  throw new LimitReached('a time more than 250,000 years from now');
}

export const floorMod = (a: number, b: number): number => a - Math.floor(a / b) * b;
export const pad = (number: number, digits = 2): string => String(number).padStart(digits, '0');

/** The midnight that Flink takes for a TIMESTAMP's day. It divides towards zero, so before 1970 that is the next one. */
export const flinkDay = (wall: number): number => wall - (wall % DAY);

/** A month or a day that is too large runs on into the next. Months count from 1. */
export function wallOfDay(year: number, month: number, day: number): number {
  return checkTime(new Date(0).setUTCFullYear(year, month - 1, day));
}

export function daysInMonth(year: number, month: number): number {
  return new Date(wallOfDay(year, month + 1, 0)).getUTCDate();
}

/** From 1. */
export function dayOfYear(wall: number): number {
  return Math.floor((wall - wallOfDay(new Date(wall).getUTCFullYear(), 1, 1)) / DAY) + 1;
}

/** A day that the month lacks becomes its last. */
export function addMonths(wall: number, months: number): number {
  const date = new Date(wall);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + 1 + months];
  return wallOfDay(year, month, Math.min(date.getUTCDate(), daysInMonth(year, month))) + floorMod(wall, DAY);
}

export function dateValue(wall: number): string {
  return new Date(checkTime(wall)).toISOString().slice(0, -14);
}

export function timeValue(wall: number): string {
  const text = new Date(floorMod(wall, DAY)).toISOString();
  return text.slice(11, wall % SECOND === 0 ? 19 : 23);
}

/** `2026-03-14 22:58:05.120`, with as many decimals as the precision. */
export function timestampText(wall: number, precision: number): string {
  const text = new Date(wall).toISOString().replace('T', ' ');
  return (
    text.slice(0, -5) +
    (precision > 0
      ? text
          .slice(-5, -1)
          .padEnd(10, '0')
          .slice(0, precision + 1)
      : '')
  );
}

/** From a value of a temporal type to its wall time in the session's zone. */
export function wallReader({ kind }: FieldType, zone: Zone): (value: Value) => number {
  if (kind === 'DATE') return (value) => checkTime(Date.parse(value as string));
  if (kind === 'TIME') return (value) => Date.parse(`1970-01-01T${value as string}Z`);
  if (kind === 'TIMESTAMP_LTZ') return (value) => (value as number) + zone.offsetAt(value as number);
  return (value) => value as number;
}

/** The way back. */
export function wallWriter({ kind }: FieldType, zone: Zone): (wall: number) => Value {
  if (kind === 'TIMESTAMP_LTZ') return (wall) => zone.instantOf(checkTime(wall));
  return kind === 'DATE' ? dateValue : kind === 'TIME' ? timeValue : checkTime;
}

export const millisOf = (fraction = ''): number => Number(fraction.slice(0, 3).padEnd(3, '0'));

// These three read text as Flink's CAST does. Each gives a wall time, or undefined.

export function parseDate(text: string): number | undefined {
  const space = text.indexOf(' ');
  const match = /^(\d+)(?:-(\d+)(?:-(\d+))?)?$/.exec((space > 0 ? text.slice(0, space) : text).trim());
  if (!match) return undefined;
  const [year, month, day] = [Number(match[1]), Number(match[2] ?? 1), Number(match[3] ?? 1)];
  const exists = year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  return exists ? wallOfDay(year, month, day) : undefined;
}

export function parseTime(text: string): number | undefined {
  const match = /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?)?)?$/.exec(text.trim());
  if (!match) return undefined;
  const [hour, minute, second] = [Number(match[1]), Number(match[2] ?? 0), Number(match[3] ?? 0)];
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  return hour * HOUR + minute * MINUTE + second * SECOND + millisOf(match[4]);
}

const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?: (\d\d?):(\d\d?):(\d\d?)(?:\.(\d{0,9}))?)?$/;

export function parseTimestamp(text: string): number | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const part = (at: number): number => Number(match[at] ?? 0);
  return wallOfParts(part(1), part(2), part(3), part(4), part(5), part(6), millisOf(match[7]));
}

/** As Java's formatters resolve them: the 30th of February is its last day, and 24:00 is the next midnight. */
export function wallOfParts(
  year: number,
  month: number,
  day: number,
  hour: number,
  minute: number,
  second: number,
  millis: number,
): number | undefined {
  const time = hour * HOUR + minute * MINUTE + second * SECOND + millis;
  if (month < 1 || month > 12 || day < 1 || day > 31 || minute > 59 || second > 59 || time > DAY)
    return undefined;
  return wallOfDay(year, month, day > 28 ? Math.min(day, daysInMonth(year, month)) : day) + time;
}
