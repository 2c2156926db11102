import { DAY, HOUR, MINUTE, SECOND } from '../../../base/duration';
import type { Value } from '../../../base/values';
import { list } from '../../../base/words';
import { isTimestamp, type FieldType } from '../../../schema/field-type';
import { literalOf, type Expression } from '../../tree';
import { addMonths, dayOfYear, flinkDay, floorMod, wallOfDay, wallReader, wallWriter } from '../calendar';
import { castOf, refusalOfOperand, strictCall, type Call } from '../calls';
import { wrapInteger } from '../numbers';
import { operandsOf } from '../operands';
import { difference, scaled, shifted } from '../operators/time-arithmetic';
import { refusalAt } from '../syntax';
import { BIGINT, INT, INTERVAL, INTERVAL_MONTHS, isInterval } from '../types';
import { alsoCalled, special, type Definition } from './define';
import { wholeNumber } from './numbers';

const LENGTHS: Readonly<Record<string, number>> = {
  MILLISECOND: 1,
  SECOND,
  MINUTE,
  HOUR,
  DAY,
  WEEK: 7 * DAY,
};
const MONTHS: Readonly<Record<string, number>> = { MONTH: 1, QUARTER: 3, YEAR: 12 };

function unitOf(call: Call, units: readonly string[]): string {
  const [written] = call.words;
  const unit = written!.word.replace(/^SQL_TSI_/, '');
  if (units.includes(unit)) return unit;
  throw refusalAt(written!, `The unit of ${call.name} must be ${list(units, 'or')}.`);
}

const yearOf = (wall: number): number => new Date(wall).getUTCFullYear();
const isoDay = (wall: number): number => new Date(wall).getUTCDay() || 7;
/** An ISO week belongs to the year of its Thursday. */
const thursdayOf = (wall: number): number => wall + (4 - isoDay(wall)) * DAY;
const dayOfWeek = (wall: number): number => new Date(wall).getUTCDay() + 1;

const DATE_PARTS: Readonly<Record<string, (wall: number) => number>> = {
  MILLENNIUM: (wall) => Math.ceil(yearOf(wall) / 1000),
  CENTURY: (wall) => Math.ceil(yearOf(wall) / 100),
  DECADE: (wall) => Math.floor(yearOf(wall) / 10),
  YEAR: yearOf,
  ISOYEAR: (wall) => yearOf(thursdayOf(wall)),
  QUARTER: (wall) => Math.floor(new Date(wall).getUTCMonth() / 3) + 1,
  MONTH: (wall) => new Date(wall).getUTCMonth() + 1,
  WEEK: (wall) => Math.ceil(dayOfYear(thursdayOf(wall)) / 7),
  DAY: (wall) => new Date(wall).getUTCDate(),
  DOY: dayOfYear,
  DAYOFYEAR: dayOfYear,
  DOW: dayOfWeek,
  DAYOFWEEK: dayOfWeek,
  ISODOW: isoDay,
};

const CLOCK_PARTS: typeof DATE_PARTS = {
  HOUR: (time) => (time % DAY) / HOUR,
  MINUTE: (time) => (time % HOUR) / MINUTE,
  SECOND: (time) => (time % MINUTE) / SECOND,
  MILLISECOND: (time) => time % SECOND,
  MICROSECOND: (time) => (time % SECOND) * 1e3,
  NANOSECOND: (time) => (time % SECOND) * 1e6,
  EPOCH: (time) => time / SECOND,
};

const MONTH_PARTS: typeof DATE_PARTS = { YEAR: (months) => months / 12, MONTH: (months) => months % 12 };

function partOf(unit: string, { kind }: FieldType): ((time: number) => number) | undefined {
  if (kind === 'INTERVAL_MONTHS') return MONTH_PARTS[unit];
  if (kind === 'INTERVAL' && unit === 'DAY') return (time) => time / DAY;
  const ofDate = kind === 'TIME' || kind === 'INTERVAL' ? undefined : DATE_PARTS[unit];
  return ofDate && kind === 'TIMESTAMP' ? (wall) => ofDate(flinkDay(wall)) : (ofDate ?? CLOCK_PARTS[unit]);
}

function extract(call: Call, unit: string): Expression {
  const [time] = operandsOf(call, isInterval(call.operands[0]?.type) ? 'any' : 'time') as [Expression];
  const part = partOf(unit, time.type!);
  if (!part) throw refusalOfOperand(call, 0, `This has no ${unit}.`);
  return strictCall(`EXTRACT ${unit}`, BIGINT, [time], ({ zone }) => {
    const read = wallReader(time.type!, zone);
    return (value: Value) => Math.trunc(part(read(value))) + 0;
  });
}

const extracting = (name: string, help: string, unit = name): Definition =>
  special(`${name}(t)`, help, (call) => extract(call, unit));

/** The months in each unit, and the year in which one of them starts. */
const ERAS: Readonly<Record<string, [months: number, year: number]>> = {
  MONTH: [1, 0],
  QUARTER: [3, 0],
  YEAR: [12, 0],
  DECADE: [120, 0],
  CENTURY: [1200, 1],
  MILLENNIUM: [12_000, 1],
};

/** For a week or more, Flink looks only at the date. A week starts on Sunday. */
function rounded(wall: number, unit: string, up: boolean): number {
  if (unit !== 'WEEK' && unit in LENGTHS)
    return up ? wall + floorMod(-wall, LENGTHS[unit]!) : wall - floorMod(wall, LENGTHS[unit]!);
  const day = flinkDay(wall);
  const date = new Date(day);
  if (unit === 'WEEK') return day + (up ? (7 - date.getUTCDay()) % 7 : -date.getUTCDay()) * DAY;
  const [months, firstYear] = ERAS[unit]!;
  const month = date.getUTCFullYear() * 12 + date.getUTCMonth();
  const start = wallOfDay(0, 1 + month - floorMod(month - firstYear * 12, months), 1);
  return up && start < day ? addMonths(start, months) : start;
}

function rounding(usage: string, help: string, up: boolean): Definition {
  return special(usage, help, (call) => {
    if (call.words.length === 0) return wholeNumber(up ? 'ceiling' : 'floor')(call);
    const unit = unitOf(call, [...Object.keys(LENGTHS), ...Object.keys(ERAS)]);
    const [time] = operandsOf(call, 'time') as [Expression];
    const type = time.type!;
    if (type.kind === 'TIME' && !(LENGTHS[unit]! < DAY)) return time;
    return strictCall(`${call.name} ${unit}`, type, [time], ({ zone }) => {
      const [read, write] = [wallReader(type, zone), wallWriter(type, zone)];
      if (type.kind !== 'TIMESTAMP_LTZ') return (value: Value) => write(rounded(read(value), unit, up));
      // Flink keeps the offset of the time itself, so across a change of the clocks it misses midnight by an hour.
      return (instant: number) => rounded(read(instant), unit, up) - zone.offsetAt(instant);
    });
  });
}

function added(call: Call): Expression {
  const unit = unitOf(call, [...Object.keys(LENGTHS), ...Object.keys(MONTHS)]);
  const [amount, time] = operandsOf(call, 'long time') as [Expression, Expression];
  const interval = scaled(
    unit in MONTHS ? literalOf(MONTHS[unit]!, INTERVAL_MONTHS) : literalOf(LENGTHS[unit]!, INTERVAL),
    amount,
  );
  let type = time.type!;
  if (type.kind === 'DATE' && LENGTHS[unit]! < DAY) type = { kind: 'TIMESTAMP', precision: 6 };
  else if (isTimestamp(type) && unit === 'MILLISECOND' && 'precision' in type)
    type = { ...type, precision: Math.max(type.precision, 3) };
  return { ...shifted(castOf(time, type, false), interval, 1), type };
}

/** Flink counts these as whole seconds, multiplied. */
const PER_SECOND: Readonly<Record<string, bigint>> = {
  MILLISECOND: 1000n,
  MICROSECOND: 10n ** 6n,
  NANOSECOND: 10n ** 9n,
};

function between(call: Call): Expression {
  const unit = unitOf(call, [
    ...new Set([...Object.keys(PER_SECOND), ...Object.keys(LENGTHS), ...Object.keys(MONTHS)]),
  ]);
  const [from, to] = operandsOf(call, 'time time') as [Expression, Expression];
  const [size, factor] = [MONTHS[unit] ?? LENGTHS[unit]!, PER_SECOND[unit]];
  const bits = unit === 'NANOSECOND' ? 64 : 32;
  return strictCall(
    `TIMESTAMPDIFF ${unit}`,
    bits === 64 ? BIGINT : INT,
    [difference(call, to, from, unit in MONTHS)],
    () => (length: number) =>
      factor
        ? wrapInteger(BigInt(Math.trunc(length / SECOND) | 0) * factor, bits)
        : Math.trunc(length / size) | 0,
  );
}

export const DATES: readonly Definition[] = [
  special(
    'EXTRACT(unit FROM t)',
    'A part of a date, a time or an interval, from MILLENNIUM to NANOSECOND, or its DOW, DOY, ISODOW, ISOYEAR or EPOCH.',
    (call) => extract(call, unitOf(call, [...Object.keys(DATE_PARTS), ...Object.keys(CLOCK_PARTS)])),
  ),
  extracting('YEAR', 'Its year.'),
  extracting('QUARTER', 'From 1 to 4.'),
  extracting('MONTH', 'From 1 to 12.'),
  extracting('WEEK', 'Its ISO week, from 1 to 53.'),
  extracting('DAYOFYEAR', 'From 1 to 366.'),
  extracting('DAYOFMONTH', 'From 1 to 31.', 'DAY'),
  extracting('DAYOFWEEK', 'From 1 for Sunday to 7.'),
  extracting('HOUR', 'From 0 to 23.'),
  extracting('MINUTE', 'From 0 to 59.'),
  extracting('SECOND', 'From 0 to 59.'),
  rounding(
    'FLOOR(x [TO unit])',
    'The whole number at or below, or the start of the unit that a time is in. A week starts on Sunday.',
    false,
  ),
  ...alsoCalled(
    ['CEILING'],
    rounding('CEIL(x [TO unit])', 'The whole number, or the start of a unit, at or above.', true),
  ),
  special('TIMESTAMPADD(unit, n, t)', 'The time n units later.', added),
  special(
    'TIMESTAMPDIFF(unit, from, to)',
    'The whole units between. In MILLISECOND it is whole seconds times 1,000, as in Flink.',
    between,
  ),
];
