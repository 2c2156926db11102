import { DAY, HOUR, MINUTE } from '../../../base/duration';
import type { Zone } from '../../../base/zone';
import { checkTime, dayOfYear, floorMod, pad } from '../calendar';
import { JobFailure } from '../failure';
import {
  DAY_NAMES,
  lacksLetter,
  MONTH_NAMES,
  parsePattern,
  type Formatter,
  type PatternField,
  type PatternPart,
} from './date-patterns';

/** `date` has the wall time as its UTC fields. */
type Writer = (date: Date, offset: number) => string;

/** Weeks are those of the United States: the first is the one, from Sunday, that holds January 1. */
const saturdayOf = (date: Date): number => date.getTime() + (6 - date.getUTCDay()) * DAY;

const NUMBERS: Readonly<Record<string, (date: Date) => number>> = {
  y: (date) => date.getUTCFullYear(),
  Y: (date) => new Date(saturdayOf(date)).getUTCFullYear(),
  M: (date) => date.getUTCMonth() + 1,
  Q: (date) => Math.floor(date.getUTCMonth() / 3) + 1,
  w: (date) => Math.ceil(dayOfYear(saturdayOf(date)) / 7),
  W: (date) => Math.ceil((date.getUTCDate() + 6 - date.getUTCDay()) / 7),
  D: (date) => dayOfYear(date.getTime()),
  d: (date) => date.getUTCDate(),
  e: (date) => date.getUTCDay() + 1,
  H: (date) => date.getUTCHours(),
  k: (date) => date.getUTCHours() || 24,
  K: (date) => date.getUTCHours() % 12,
  h: (date) => date.getUTCHours() % 12 || 12,
  m: (date) => date.getUTCMinutes(),
  s: (date) => date.getUTCSeconds(),
  S: (date) => date.getUTCMilliseconds(),
  n: (date) => date.getUTCMilliseconds() * 1e6,
  A: (date) => floorMod(date.getTime(), DAY),
};

const SYNONYMS: Readonly<Record<string, string>> = { L: 'M', q: 'Q', c: 'e', u: 'y' };

function offsetText(offset: number, separator: string | undefined): string {
  const size = Math.abs(offset);
  const minutes = separator === undefined ? '' : separator + pad(Math.floor((size % HOUR) / MINUTE));
  return `${offset < 0 ? '-' : '+'}${pad(Math.floor(size / HOUR))}${minutes}`;
}

function zoneWriter(field: PatternField, formatter: Formatter, zone: Zone): Writer {
  const { letter, count } = field;
  if (formatter === 'strict')
    throw new JobFailure(`DATE_FORMAT writes a time without its zone, so its format cannot have ${letter}.`);
  if (letter === 'Z') return (_, offset) => offsetText(offset, '');
  if (letter === 'X')
    return (_, offset) => (offset === 0 ? 'Z' : offsetText(offset, [undefined, '', ':'][count - 1]));
  if (zone.name === 'UTC' && count < 4) return () => 'UTC';
  throw lacksLetter(field);
}

function fieldWriter(field: PatternField, formatter: Formatter, zone: Zone): Writer {
  const { count } = field;
  const isStrict = formatter === 'strict';
  const named = (name: string): string =>
    name.slice(0, count < 4 ? 3 : count === 5 && isStrict ? 1 : undefined);
  if (field.letter === 'u' && !isStrict) return (date) => pad(date.getUTCDay() || 7, count);
  const letter = SYNONYMS[field.letter] ?? field.letter;
  if ('VvzOXxZ'.includes(letter)) return zoneWriter(field, formatter, zone);
  if (letter === 'G' && count < 4) return () => 'AD';
  if (letter === 'a') return (date) => (date.getUTCHours() < 12 ? 'AM' : 'PM');
  if (letter === 'M' && count > 2) return (date) => named(MONTH_NAMES[date.getUTCMonth()]!);
  if (letter === 'E' || (letter === 'e' && count > 2)) return (date) => named(DAY_NAMES[date.getUTCDay()]!);
  if (letter === 'S' && isStrict)
    return (date) => pad(date.getUTCMilliseconds(), 3).padEnd(count, '0').slice(0, count);
  const number = NUMBERS[letter];
  if (!number || (letter === 'Q' && count > 3)) throw lacksLetter(field);
  if (letter === 'Q' && count === 3) return (date) => `Q${number(date)}`;
  const isShortYear = 'yY'.includes(letter) && count === 2;
  return (date) => pad(isShortYear ? number(date) % 100 : number(date), count);
}

/** Writes a wall time, whose zone is `offset` ahead of UTC, by one of Java's patterns. */
export function dateWriter(
  pattern: string,
  formatter: Formatter,
  zone: Zone,
): (wall: number, offset?: number) => string {
  const writersOf = (part: PatternPart): Writer[] => {
    if (typeof part === 'string') return [() => part];
    return Array.isArray(part) ? part.flatMap(writersOf) : [fieldWriter(part, formatter, zone)];
  };
  const writers = writersOf(parsePattern(pattern, formatter));
  return (wall, offset = 0) => {
    const date = new Date(checkTime(wall));
    let text = '';
    for (const write of writers) text += write(date, offset);
    return text;
  };
}
