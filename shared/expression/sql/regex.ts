import type { Matcher, RE2JS } from 're2js';
import { LimitReached } from './failure';
import { libraries } from './libraries';

// Java's regular expressions, on an engine whose time is linear in the text, so that no pattern can hang a run.

const MAX_PATTERN_LENGTH = 10_000;
/** The time for each character of the text grows with this. */
const MAX_PROGRAM_SIZE = 5000;

/** Each search of a text may read all the rest of it, so finding every match is not linear. */
const MAX_READING = 10_000_000;

const LINE_ENDS = '\\n\\r\\x{85}\\x{2028}\\x{2029}';

/** What Java means by an escape that RE2 lacks or reads in another way, as the inside of a class. */
const CLASSES: Readonly<Record<string, string>> = {
  s: ' \\t-\\r',
  h: ' \\t\\xA0\\x{1680}\\x{180E}\\x{2000}-\\x{200A}\\x{202F}\\x{205F}\\x{3000}',
  v: `${LINE_ENDS}\\x0B\\f`,
};
const POSIX = /^(Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)$/;

const LACKING: readonly [RegExp, string][] = [
  [/^\(\?[=!]$/, 'a lookahead'],
  [/^\(\?>$/, 'an atomic group'],
  [/^\\[1-9k]$/, 'a back reference'],
  [/^[*+?}]\+$/, 'a possessive quantifier'],
  [/^\\[GXZN]$/, 'one of \\G, \\X, \\Z and \\N'],
  [/^\(\?[a-z-]*[xdU]/, 'one of the flags x, d and U'],
];

const PART =
  /\\Q[^]*?(?:\\E|$)|\\[pP]\{[^}]*\}|\\x\{\w*\}|\\u[\dA-Fa-f]{4}|\\c[^]|\\0[0-7]{1,3}|\\[^]|\(\?(?:<?[=!]|>|[a-zU-]+[:)])|[*+?}]\+|\[\^?\]?|&&|[^]/g;

const lacks = (what: string): Error => new LimitReached(`a regular expression with ${what}`);
const code = (point: number): string => `\\x{${point.toString(16)}}`;

function escapeOf(part: string, inClass: boolean): string {
  const letter = part[1]!;
  const set = (members: string, negated = false): string =>
    inClass ? members : `[${negated ? '^' : ''}${members}]`;
  if (letter === 'Q') return quoteRegex(part.slice(2).replace(/\\E$/, ''));
  if (letter === 'u' && part.length > 2) return code(parseInt(part.slice(2), 16));
  if (letter === '0' && part.length > 2) return code(parseInt(part.slice(2), 8));
  if (letter === 'c' && part.length > 2) return code(part.charCodeAt(2) ^ 64);
  if (letter === 'e' || letter > '\x7f') return letter === 'e' ? code(27) : letter;
  if (letter === 'R') return `(?:\\r\\n|[${CLASSES.v}])`;
  if (letter === 'S') return set('[:^space:]');
  if (CLASSES[letter]) return set(CLASSES[letter]);
  if (CLASSES[letter.toLowerCase()]) {
    if (inClass) throw lacks(`${part} inside a class`);
    return set(CLASSES[letter.toLowerCase()]!, true);
  }
  if (letter.toLowerCase() !== 'p' || part.length < 4) return part;
  const name = part.slice(3, -1);
  if (POSIX.test(name)) return set(`[:${letter === 'P' ? '^' : ''}${name.toLowerCase()}:]`);
  return `\\${letter}{${name.replace(/^(Is|script=|sc=|gc=)/, '')}}`;
}

/** `end` is what `$` becomes. Undefined for a brace that is no count, which Java rejects. */
function translate(pattern: string, end: string): string | undefined {
  const dot = /\(\?[a-z]*s/.test(pattern) ? '.' : `[^${LINE_ENDS}]`;
  const foldsAscii = /\(\?[a-z]*i/.test(pattern) && !/\(\?[a-z]*u/.test(pattern);
  let [inClass, isBroken] = [false, false];
  const translated = pattern.replace(PART, (part, at: number) => {
    const lacking = inClass ? undefined : LACKING.find(([sign]) => sign.test(part));
    if (lacking) throw lacks(lacking[1]);
    if (part.length > 1 && part[0] === '\\') return escapeOf(part, inClass);
    if (inClass && (part === '&&' || part[0] === '[')) throw lacks('a class inside a class');
    if (part[0] === '[' || part === ']') inClass = part !== ']';
    if (foldsAscii && part > '\x7f' && part.toLowerCase() !== part.toUpperCase()) {
      if (inClass) throw lacks('the flag i but not u, and a class of letters beyond ASCII');
      return `(?-i:${part})`;
    }
    if (inClass) return part;
    isBroken ||= part === '{' && !/^\{\d+(,\d*)?\}/.test(pattern.slice(at, at + 30));
    if (part === '$') return end;
    return part === '.' ? dot : part.startsWith('(?') ? part.replace('u', '').replace('(?)', '') : part;
  });
  return isBroken ? undefined : translated;
}

/** Of RE2's own syntax. Undefined if that is broken. */
export function compileRe2(pattern: string): RE2JS | undefined {
  const tooLarge = (): Error => new LimitReached('so large a pattern');
  if (pattern.length > 10 * MAX_PATTERN_LENGTH) throw tooLarge();
  const { RE2JS, RE2JSSyntaxException } = libraries();
  try {
    const regex = RE2JS.compile(pattern, /\(\?<[=!]/.test(pattern) ? RE2JS.LOOKBEHINDS : 0);
    if (regex.programSize() > MAX_PROGRAM_SIZE) throw tooLarge();
    return regex;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    if (/too large|too deep/.test(error.message)) throw tooLarge();
    if (/repeat count|nested repetition/.test(error.message))
      throw lacks('more than 1,000 repeats, or a repeat of a repeat');
    if (/lookbehind/i.test(error.message)) throw lacks('a group inside a lookbehind');
    if (/\\[pP]\{/.test(error.message))
      throw lacks(`the class ${/\\[pP]\{[^}]*\}?/.exec(error.message)![0]}`);
    return undefined;
  }
}

type Match = Pick<Matcher, 'start' | 'end' | 'group'>;

export interface Regex {
  pattern: string;
  groups: number;
  test(text: string): boolean;
  first(text: string): Match | undefined;
  /** Each is good only until the next is asked for. */
  all(text: string): Iterable<Match>;
}

/** Undefined if Java would find it broken. Throws `LimitReached` for what only Java's engine has. */
export function compileRegex(pattern: string): Regex | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new LimitReached('so large a pattern');
  const [source, byLine] = [translate(pattern, '$'), translate(pattern, '(?m:$)')];
  const usual = source === undefined ? undefined : compileRe2(source);
  if (!usual) return undefined;
  const hasEnd = source !== byLine && !/\(\?[a-z]*m/.test(pattern);
  // With no open-ended repeat but of its last character, a search stops near its match.
  const mayReadOn = /[*+].|,\}|\)[*+]/s.test(pattern.replace(/\\.|\[[^\]]*\]/gs, 'x'));
  let forLine: RE2JS | undefined;
  // Java's $ also matches before a line break that ends the text. For a single line, that is the end of any line.
  const regexFor = (text: string): RE2JS => {
    if (!hasEnd || !(text.endsWith('\n') || text.endsWith('\r'))) return usual;
    if (text.indexOf('\n') < text.length - 1 || text.endsWith('\r\n'))
      throw lacks('$, on text that has several line breaks or a carriage return, and ends with one');
    return (forLine ??= compileRe2(byLine!)!);
  };
  return {
    pattern,
    groups: usual.groupCount(),
    test: (text) => regexFor(text).test(text),
    first(text) {
      const matcher = regexFor(text).matcher(text);
      return matcher.find() ? matcher : undefined;
    },
    *all(text) {
      const matcher = regexFor(text).matcher(text);
      for (let read = 0; matcher.find(); read += text.length - matcher.end()) {
        if (mayReadOn && read > MAX_READING)
          throw new LimitReached('so many matches of this pattern in so long a text');
        yield matcher;
      }
    },
  };
}

export const quoteRegex = (text: string): string => libraries().RE2JS.quote(text);
