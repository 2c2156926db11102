import { DAY, HOUR, MINUTE, SECOND } from '../../../base/duration';
import { millisOf, wallOfDay, wallOfParts } from '../calendar';
import { LimitReached } from '../failure';
import {
  DAY_NAMES,
  lacksLetter,
  MONTH_NAMES,
  parsePattern,
  type Formatter,
  type PatternField,
  type PatternPart,
} from './date-patterns';

/** What has been read, by letter. `X` is the offset. */
type Fields = Partial<Record<string, number>>;
/** Gives the place after what it read, or -1. */
type Reader = (text: string, at: number, fields: Fields) => number;

/** `offset` is there if the text had one. */
export interface ReadTime {
  wall: number;
  offset?: number;
}

function reading(
  source: string,
  flags: string,
  key: string,
  value: (match: RegExpExecArray) => number,
): Reader {
  const pattern = new RegExp(source, `y${flags}`);
  return (text, at, fields) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) return -1;
    fields[key] = value(match);
    return pattern.lastIndex;
  };
}

function nameReader(
  key: string,
  names: readonly string[],
  count: number,
  isStrict: boolean,
  first: number,
): Reader {
  const short = names.map((name) => name.slice(0, 3));
  const taken = !isStrict ? [...names, ...short] : count < 4 ? short : names;
  return reading(
    taken.join('|'),
    isStrict ? '' : 'i',
    key,
    ([name]) => first + short.findIndex((each) => each.toLowerCase() === name.slice(0, 3).toLowerCase()),
  );
}

function offsetReader({ letter, count }: PatternField, isStrict: boolean): Reader {
  const minutes =
    letter === 'Z' || letter === 'z'
      ? isStrict && count < 4 && letter === 'Z'
        ? '(\\d\\d)'
        : ':?(\\d\\d)'
      : (['(\\d\\d)?', '(\\d\\d)'][count - 1] ?? ':(\\d\\d)');
  const isNamed = letter === 'z' || (letter === 'Z' && !isStrict);
  const zero = isNamed ? '|UTC|GMT' : letter === 'X' || count === 5 ? '|Z' : '';
  const read = reading(
    `${isNamed ? '(?:GMT)?' : ''}([+-])(\\d\\d)${minutes}${zero}`,
    '',
    'X',
    ([, sign, hours = 0, rest = 0]) =>
      (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(rest) * MINUTE),
  );
  return (text, at, fields) => {
    const end = read(text, at, fields);
    if (end < 0 && isNamed && /^[A-Z]{3}/.test(text.slice(at)))
      throw new LimitReached('a time whose zone is given by a name other than UTC or GMT');
    return end;
  };
}

const isNumber = (part: PatternPart | undefined): boolean =>
  typeof part === 'object' &&
  'letter' in part &&
  ('yuYDdHkKhmsS'.includes(part.letter) || ('ML'.includes(part.letter) && part.count < 3));

function fieldReader(field: PatternField, isStrict: boolean, next: PatternPart | undefined): Reader {
  const { letter, count } = field;
  if ('XxZz'.includes(letter)) return offsetReader(field, isStrict);
  if (letter === 'a') return nameReader('a', ['AM', 'PM'], count, isStrict, 0);
  if (letter === 'E') return nameReader('E', DAY_NAMES, count, isStrict, 0);
  if ('ML'.includes(letter) && count > 2) return nameReader('M', MONTH_NAMES, count, isStrict, 1);
  if (!isNumber(field) || (!isStrict && 'uY'.includes(letter))) throw lacksLetter(field);
  const isFixed = isStrict ? count > 1 || letter === 'S' : isNumber(next);
  const key = letter === 'u' ? 'y' : letter === 'L' ? 'M' : letter;
  return reading(
    `${isStrict ? '' : '[ \\t]*'}(\\d{${isStrict && isFixed ? count : `1,${isFixed ? count : 9}`}})`,
    '',
    key,
    ([, digits]) => {
      if (key === 'S' && isStrict) return millisOf(digits);
      if (key !== 'y' || count > 2 || digits!.length !== 2) return Number(digits);
      // The lenient formatter takes the year within 20 years after now, which is fixed here so that runs repeat.
      return Number(digits) + (isStrict || Number(digits) < 47 ? 2000 : 1900);
    },
  );
}

function sequenceReader(parts: readonly PatternPart[], isStrict: boolean): Reader {
  const readers = parts.map((part, index): Reader => {
    if (typeof part === 'string') return (text, at) => (text.startsWith(part, at) ? at + part.length : -1);
    if (!Array.isArray(part)) return fieldReader(part, isStrict, parts[index + 1]);
    const read = sequenceReader(part, isStrict);
    return (text, at, fields) => {
      const more: Fields = {};
      const end = read(text, at, more);
      if (end >= 0) Object.assign(fields, more);
      return Math.max(end, at);
    };
  });
  return (text, start, fields) => readers.reduce((at, read) => (at < 0 ? at : read(text, at, fields)), start);
}

/** A field that is missing is that of 1970-01-01 00:00. So is an hour of 12 with no AM or PM. */
function strictWall({ y, M, d, D, E, H, k, K, h, a, m = 0, s = 0, S = 0 }: Fields): number | undefined {
  const ofTwelve = K ?? (h === undefined ? h : h % 12);
  const hour =
    H ??
    (k === undefined ? k : k % 24) ??
    (a === undefined || ofTwelve === undefined ? 0 : ofTwelve + 12 * a);
  const wall = wallOfParts(y ?? 1970, M ?? 1, d ?? 1, hour, m, s, S);
  if (wall === undefined || h! > 12 || D! > 366) return undefined;
  if (D !== undefined && y !== undefined && d === undefined) return wall + (D - 1) * DAY;
  return E === undefined || y === undefined || new Date(wall).getUTCDay() === E ? wall : undefined;
}

/** A field that is too large runs on into the next. */
function lenientWall({ y = 1970, M = 1, d, D, H, k, K, h, a = 0, m = 0, s = 0, S = 0 }: Fields): number {
  const hour = H ?? (k === 24 ? 0 : k) ?? (K ?? (h === 12 ? 0 : h) ?? 0) + 12 * a;
  return wallOfDay(y, M, d ?? D ?? 1) + hour * HOUR + m * MINUTE + s * SECOND + S;
}

/** Reads text by one of Java's patterns. The lenient formatter ignores what is left over. */
export function dateReader(pattern: string, formatter: Formatter): (text: string) => ReadTime | undefined {
  const isStrict = formatter === 'strict';
  const read = sequenceReader(parsePattern(pattern, formatter), isStrict);
  return (text) => {
    const fields: Fields = {};
    const end = read(text, 0, fields);
    if (end < 0 || (isStrict && end < text.length)) return undefined;
    const wall = isStrict ? strictWall(fields) : lenientWall(fields);
    return wall === undefined ? undefined : { wall, offset: fields.X };
  };
}
