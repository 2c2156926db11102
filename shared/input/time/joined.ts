import { asText, type FieldReader } from '../../base/values';
import { spread } from '../steps';
import { fromSerial } from './units';

// A date and a clock in two fields, made into the text of one time.

export const CLOCK_ALONE =
  /^\d\d?:\d\d(?::\d\d(?:[.,:]\d+)?)?(?: ?[ap]\.?m\.?)?(?: ?(?:Z|[A-Z]{3,4}|[+-]\d\d:?\d\d))?$/i;
/** Access and Excel give a clock one of these for its day. */
export const NO_DAY = /^(?:1899-12-3[01]|1900-01-01)[ T]/;
/** A spreadsheet's days from 1982 to 2063. */
export const SERIAL_DATE = /^[345]\d{4}$/;

const ofSerial = (days: string): string => new Date(fromSerial(Number(days))).toISOString();

function dateText(text: string): string {
  return text
    .replace(/[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM)$/, '')
    .replace(SERIAL_DATE, (days) => ofSerial(days).slice(0, 10))
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
}

/** As a number, 0905 has lost its zero, so the longest of all says whether digits are hours, with minutes, or with seconds too. */
function widthOf(clock: FieldReader, rows: number): number {
  let width = 0;
  for (let row = 0; row < rows && width < 6; row++) {
    const text = asText(clock(row));
    if (/^\d{1,6}$/.test(text)) width = Math.max(width, text.length + (text.length % 2));
  }
  return width;
}

/** Reads a clock in any of its forms as one with colons. */
export function clockReader(clock: FieldReader, rows: number): (row: number) => string {
  let width: number | undefined;
  const ofDigits = (digits: string): string =>
    digits
      .padStart((width ??= widthOf(clock, rows)), '0')
      .padEnd(6, '0')
      .replace(/\d\d\B/g, '$&:');
  return (row) =>
    asText(clock(row))
      .replace(NO_DAY, '')
      .replace(/^(\d\d?)\.(\d\d)\.(?=\d\d)/, '$1:$2:')
      .replace(/^0\.\d+$/, (share) => ofSerial(share).slice(11, 23))
      .replace(/^\d{1,6}$/, ofDigits);
}

/** The two may come in either order. */
export function joinedReader(one: FieldReader, other: FieldReader, rows: number): FieldReader {
  const isClockFirst = spread(rows, 20).some((row) => CLOCK_ALONE.test(asText(one(row))));
  const [date, clock] = isClockFirst ? [other, one] : [one, other];
  const clockText = clockReader(clock, rows);
  return (row) =>
    date(row) === null || clock(row) === null ? null : `${dateText(asText(date(row)))} ${clockText(row)}`;
}
