import { asText } from '../../base/values';
import { quote } from '../../base/words';
import { Zone } from '../../base/zone';
import type { InputNote, Table } from '../events';
import { spread } from '../steps';
import { parseDate } from './dates';
import { CLOCK_ALONE, timeReader } from './shapes';

type Rows = Pick<Table, 'length' | 'fields' | 'reader'>;

function allAre(table: Rows, field: string, test: (text: string) => boolean): boolean {
  const read = timeReader(table, field)!;
  const values = spread(table.length, 20).flatMap((row) => (read(row) === null ? [] : asText(read(row))));
  return values.filter(test).length > 0.8 * values.length;
}

function isDate(text: string): boolean {
  if (/[1-9]\d?:\d\d(?!(?::00)? AM)|:[1-9]|:0[1-9]/.test(text) || text.length > 30) return false;
  const orders = ['day-first', 'month-first'] as const;
  return (
    /^(?:19|20)\d\d[01]\d[0-3]\d$/.test(text) ||
    orders.some((order) => !Number.isNaN(parseDate(text, Zone.named('UTC'), order)))
  );
}

function isClock(field: string, text: string): boolean {
  return (
    CLOCK_ALONE.test(text) || (/time|clock/i.test(field) && /^(?:[01]?\d|2[0-3])[0-5]\d[0-5]\d$/.test(text))
  );
}

const LENGTH = /duration|elapsed|length|lap|pace|wait/i;
const sharedStart = (a: string, b: string): number => a.split('').findIndex((letter, at) => letter !== b[at]);

/** Each field that is a clock alone, with the date that goes with it: the one that is named alike, or else the nearest. */
export function datesAndClocks(table: Rows): [date: string, clock: string][] {
  const { fields } = table;
  const clocks = fields.filter(
    (field) => !LENGTH.test(field) && allAre(table, field, (text) => isClock(field, text)),
  );
  const dates = clocks.length > 0 ? fields.filter((field) => allAre(table, field, isDate)) : [];
  return clocks.flatMap((clock): [string, string][] => {
    const likeness = (date: string): number =>
      (sharedStart(date, clock) > 2 ? fields.length : 0) -
      Math.abs(fields.indexOf(clock) - fields.indexOf(date) - 0.1);
    const [date] = dates.toSorted((a, b) => likeness(b) - likeness(a));
    return date === undefined ? [] : [[date, clock]];
  });
}

export function dateAloneNotes(table: Rows, eventTime: string): InputNote[] {
  if (!allAre(table, eventTime, isDate)) return [];
  const pair = datesAndClocks(table).find(([date]) => date.toLowerCase() === eventTime.toLowerCase());
  if (!pair) return [];
  const message = `${quote(eventTime)} is a date alone, so every row happens at midnight, though ${quote(pair[1])} looks like its clock. To read both, make the event time ${JSON.stringify(pair)}.`;
  return [{ code: 'date-alone', severity: 'warning', message }];
}
