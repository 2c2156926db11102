import { asText, type FieldReader } from '../../base/values';
import { quote } from '../../base/words';
import { Zone } from '../../base/zone';
import type { InputNote, Table } from '../events';
import { spread } from '../steps';
import { parseDate } from './dates';
import { CLOCK_ALONE, clockReader, NO_DAY, SERIAL_DATE } from './joined';
import { timeReader } from './shapes';

type Rows = Pick<Table, 'length' | 'fields' | 'reader'>;

function mostAre(table: Rows, read: FieldReader, test: (text: string) => boolean): boolean {
  const values = spread(table.length, 20).flatMap((row) => (read(row) === null ? [] : asText(read(row))));
  return values.filter(test).length > 0.8 * values.length;
}

/** A clock other than midnight. */
const TIME_OF_DAY = /[1-9]\d?:\d\d(?!(?::00)? AM)|:[1-9]|:0[1-9]/;
const ORDERS = ['day-first', 'month-first'] as const;

function isDate(table: Rows, field: string): boolean {
  const isNamed = /dat[eu]|day/i.test(field);
  return mostAre(table, timeReader(table, field)!, (text) => {
    if (text.length > 30 || TIME_OF_DAY.test(text)) return false;
    if (/^(?:19|20)\d\d[01]\d[0-3]\d$/.test(text) || (isNamed && SERIAL_DATE.test(text))) return true;
    return ORDERS.some((order) => !Number.isNaN(parseDate(text, Zone.named('UTC'), order)));
  });
}

/** Digits, a share of a day or a list of numbers could be anything, unless they are named as a clock. */
function isClock(table: Rows, field: string): boolean {
  if (/duration|elapsed|length|lap|pace|wait|response|latency|(?<![a-z])(?:air|ms|sec)/i.test(field))
    return false;
  const isHour = /^hour$/i.test(field) && !table.fields.some((other) => /^min/i.test(other));
  if (!isHour && !/time|clock/i.test(field))
    return mostAre(table, table.reader(field)!, (text) => CLOCK_ALONE.test(text.replace(NO_DAY, '')));
  const read = timeReader(table, field)!;
  const clock = clockReader(read, table.length);
  const rows = spread(table.length, 60).filter((row) => read(row) !== null);
  const isPlain = (row: number): boolean => /^\d{1,2}$|^0\.\d{1,5}$/.test(asText(read(row)));
  const valid = rows.filter(
    (row) =>
      CLOCK_ALONE.test(clock(row)) &&
      !Number.isNaN(parseDate(`2000-01-01 ${clock(row)}`, Zone.named('UTC'), undefined)),
  );
  return valid.length > 0.9 * rows.length && (isHour || !rows.every(isPlain));
}

const sharedStart = (a: string, b: string): number => a.split('').findIndex((letter, at) => letter !== b[at]);

/** Each field that is a clock alone, with the date that goes with it: the one that is named alike, or else the nearest. */
export function datesAndClocks(table: Rows): [date: string, clock: string][] {
  const { fields } = table;
  const clocks = fields.filter((field) => isClock(table, field));
  const dates =
    clocks.length > 0 ? fields.filter((field) => !clocks.includes(field) && isDate(table, field)) : [];
  return clocks.flatMap((clock): [string, string][] => {
    const likeness = (date: string): number =>
      (sharedStart(date, clock) > 2 ? fields.length : 0) -
      Math.abs(fields.indexOf(clock) - fields.indexOf(date) - 0.1);
    const [date] = dates.toSorted((a, b) => likeness(b) - likeness(a));
    return date === undefined ? [] : [[date, clock]];
  });
}

/** The date and the clock, where an event time is only the date. */
function pairAround(table: Rows, eventTime: string): [date: string, clock: string] | undefined {
  const pairs = table.length > 0 && isDate(table, eventTime) ? datesAndClocks(table) : [];
  return pairs.find(([date]) => date.toLowerCase() === eventTime.toLowerCase());
}

export function dateAloneNotes(table: Rows, eventTime: string): InputNote[] {
  const pair = pairAround(table, eventTime);
  if (!pair) return [];
  const message = `${quote(eventTime)} is a date alone, so every row happens at midnight, though ${quote(pair[1])} looks like its clock. To read both, make the event time ${JSON.stringify(pair)}.`;
  return [{ code: 'date-alone', severity: 'warning', message }];
}
