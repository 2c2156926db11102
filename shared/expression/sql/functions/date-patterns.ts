import { quote } from '../../../base/words';
import { JobFailure, LimitReached } from '../failure';

/** Flink uses both of Java's formatters: DateTimeFormatter for timestamps, and the lenient SimpleDateFormat for text. */
export type Formatter = 'strict' | 'lenient';

export interface PatternField {
  letter: string;
  count: number;
}

/** Literal text, a field, or a section that may be missing. */
export type PatternPart = string | PatternField | PatternPart[];

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
export const DAY_NAMES = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const LETTERS: Readonly<Record<Formatter, string>> = {
  strict: 'GuyDMLdgQqYwWEecFaBhKkHmsSAnNVvzOXxZp',
  lenient: 'GyYMLwWDdFEuaHkKhmsSzZX',
};
const MAX_PATTERN_LENGTH = 500;

/** Throws `JobFailure` where Java rejects the pattern. */
export function parsePattern(pattern: string, formatter: Formatter): PatternPart[] {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new LimitReached(`a date format of more than ${MAX_PATTERN_LENGTH} characters`);
  const rejected = (cause: string): Error => new JobFailure(`In the format ${quote(pattern)}, ${cause}`);
  const isStrict = formatter === 'strict';
  const open: PatternPart[][] = [[]];
  for (const [text, letter] of pattern.matchAll(/([A-Za-z])\1*|'(?:[^']|'')*'|[^]/g)) {
    const parts = open.at(-1)!;
    if (letter) {
      if (!LETTERS[formatter].includes(letter))
        throw rejected(`${letter} has no meaning. Put it in quotes, as in ''${letter}''.`);
      if (isStrict && text.length > 2 && 'dhHkKms'.includes(letter))
        throw rejected(`${text} has too many letters.`);
      parts.push({ letter, count: text.length });
    } else if (text === "'") throw rejected('a quote is never closed.');
    else if (isStrict && ('#{}'.includes(text) || (text === ']' && open.length === 1)))
      throw rejected(`${text} must be in quotes.`);
    else if (isStrict && text === '[') parts.push(open[open.push([]) - 1]!);
    else if (isStrict && text === ']') open.pop();
    else parts.push(text === "''" ? "'" : text[0] === "'" ? text.slice(1, -1).replaceAll("''", "'") : text);
  }
  return open[0]!;
}

export const lacksLetter = ({ letter, count }: PatternField): Error =>
  new LimitReached(`a date format with ${letter.repeat(count)}`);
