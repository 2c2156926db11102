import { count, quote } from '../../base/words';
import type { InputNote, Table } from '../events';
import type { NamedField } from '../fields';
import { median, spread } from '../steps';
import { SMALLEST_EPOCH, unitOfMagnitude, type EpochUnit } from './units';

// Whether the times that a field gave are likely to be the ones that were meant.

const SAMPLE = 1001;
const YEAR_1971 = Date.UTC(1971, 0);
const YEAR_1990 = Date.UTC(1990, 0);
const YEAR_2200 = Date.UTC(2200, 0);

export interface ReadTimes {
  table: Table;
  field: NamedField;
  /** NaN where a row is unreadable. */
  times: Float64Array;
}

/** How a field of numbers was read. */
export interface Numbers {
  /** Their median size. */
  magnitude: number;
  unit: EpochUnit;
  /** Whether the user gave the unit. */
  stated: boolean;
}

const sampleOf = (times: Float64Array): number[] =>
  spread(times.length, SAMPLE)
    .map((row) => times[row]!)
    .filter((time) => !Number.isNaN(time));

export const typicalTime = (times: Float64Array): number | undefined => median(sampleOf(times));
export const isRecent = (time: number): boolean => time >= YEAR_1990 && time < YEAR_2200;
export const yearOf = (time: number): number => new Date(time).getUTCFullYear();

const note = (severity: InputNote['severity'], message: string): InputNote => ({
  code: 'time-unit',
  severity,
  message,
});

function aboutStrays({ table, field, times }: ReadTimes, typical: number, or = ''): InputNote | undefined {
  let [strays, first] = [0, -1];
  for (let row = 0; typical >= YEAR_1990 && row < times.length; row++) {
    if (times[row]! < YEAR_1971 && times[row]! >= -1 && strays++ === 0) first = row;
  }
  if (strays === 0) return undefined;
  return note(
    'warning',
    `${quote(field.name)} puts ${count(strays, 'row')} in 1970, decades before the rest: ${table.place(first)} ` +
      `has ${quote(field.read(first))}, which looks unset${or}.`,
  );
}

function aboutDates(read: ReadTimes, typical: number): InputNote | undefined {
  const dates = `The dates in ${quote(read.field.name)} lie in ${yearOf(typical)}`;
  if (typical >= 0 && typical < YEAR_1971)
    return isRecent(typical * 1000)
      ? note(
          'warning',
          `${dates}, as when their producer took epoch seconds for milliseconds: they would then be in ${yearOf(typical * 1000)}, and 1,000 times as far apart.`,
        )
      : note('notice', `${dates}, so they may be unset, or count from the start of a recording.`);
  return typical >= YEAR_2200
    ? note('warning', `${dates}, so their producer may have used another unit or calendar, or a placeholder.`)
    : aboutStrays(read, typical);
}

function aboutNumbers(read: ReadTimes, typical: number, numbers: Numbers): InputNote | undefined {
  const { magnitude, unit, stated } = numbers;
  const { field, times } = read;
  const landing = `Read as ${unit}, the numbers in ${quote(field.name)} land in ${yearOf(typical)}`;
  const likely = unitOfMagnitude(magnitude);
  if (magnitude < SMALLEST_EPOCH) {
    if (stated) return undefined;
    const other =
      magnitude > 30_000 && magnitude < 60_000 ? '"spreadsheet" if they are serial dates, or to ' : '';
    const compact = /^(19|20)\d{6}$/.test(String(magnitude)) ? '"yyyyMMdd" if they are dates, or to ' : '';
    return note(
      'notice',
      `${landing}; set the time format to ${other}${compact}their unit, such as "seconds".`,
    );
  }
  if (typical >= YEAR_2200 || (Math.abs(typical) < YEAR_1971 && likely !== unit)) {
    const digits = /^(19|20)\d{12}$/.test(String(magnitude)) ? '"yyyyMMddHHmmss"' : undefined;
    const format = digits ?? (likely === unit ? 'their unit' : quote(likely));
    return note('warning', `${landing}; set the time format to ${format}.`);
  }
  if (times.length >= 10 && unit !== 'seconds' && sampleOf(times).every((time) => time % 1e7 === 0))
    return note(
      'warning',
      `The numbers in ${quote(field.name)} have only six digits, as when a spreadsheet saves 1.77349E+12, so ` +
        'the times are off by hours; use the file as it was before a spreadsheet saved it.',
    );
  return aboutStrays(read, typical, ` or in another unit than ${unit}`);
}

/** What is doubtful about a file's times, and for any source, that a job must convert them. `numbers` is absent for dates. */
export function timeNote(read: ReadTimes, numbers?: Numbers): InputNote | undefined {
  const typical = typicalTime(read.times);
  if (typical === undefined) return undefined;
  const doubt =
    read.table.file && (numbers ? aboutNumbers(read, typical, numbers) : aboutDates(read, typical));
  if (doubt || !numbers || numbers.unit === 'milliseconds') return doubt;
  return note(
    'notice',
    `The numbers in ${quote(read.field.name)} were read as ${numbers.unit}, which puts them in ${yearOf(typical)}; the real job must convert them too, since engines count event time in milliseconds.`,
  );
}
