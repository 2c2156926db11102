import { RE2JS, RE2JSSyntaxException } from 're2js';
import { LimitReached } from './failure';

// Java's regular expressions, on an engine whose time is linear in the text, so that no pattern can hang a run.

export type { RE2JS };

const MAX_PATTERN_LENGTH = 10_000;
/** The time for each character of the text grows with this. */
const MAX_PROGRAM_SIZE = 5000;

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
  [/^\(\?<[=!]$/, 'a lookbehind'],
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
  if (letter === 'Q') return RE2JS.quote(part.slice(2).replace(/\\E$/, ''));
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

function translate(pattern: string): string {
  const dot = /\(\?[a-z]*s/.test(pattern) ? '.' : `[^${LINE_ENDS}]`;
  let inClass = false;
  return pattern.replace(PART, (part) => {
    const lacking = inClass ? undefined : LACKING.find(([sign]) => sign.test(part));
    if (lacking) throw lacks(lacking[1]);
    if (part.length > 1 && part[0] === '\\') return escapeOf(part, inClass);
    if (inClass && (part === '&&' || part[0] === '[')) throw lacks('a class inside a class');
    if (part[0] === '[' || part === ']') inClass = part !== ']';
    if (inClass) return part;
    return part === '.' ? dot : part.startsWith('(?') ? part.replace('u', '').replace('(?)', '') : part;
  });
}

/** Of RE2's own syntax. Undefined if that is broken. */
export function compileRe2(pattern: string): RE2JS | undefined {
  const tooLarge = (): Error => new LimitReached('so large a pattern');
  if (pattern.length > 10 * MAX_PATTERN_LENGTH) throw tooLarge();
  try {
    const regex = RE2JS.compile(pattern);
    if (regex.programSize() > MAX_PROGRAM_SIZE) throw tooLarge();
    return regex;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    if (/too large|too deep/.test(error.message)) throw tooLarge();
    if (/repeat count|nested repetition/.test(error.message))
      throw lacks('more than 1,000 repeats, or a repeat of a repeat');
    if (/\\[pP]\{/.test(error.message))
      throw lacks(`the class ${/\\[pP]\{[^}]*\}?/.exec(error.message)![0]}`);
    return undefined;
  }
}

/** Undefined if Java would find it broken. Throws `LimitReached` for what only Java's engine has. */
export function compileRegex(pattern: string): RE2JS | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new LimitReached('so large a pattern');
  return compileRe2(translate(pattern));
}

export const quoteRegex = (text: string): string => RE2JS.quote(text);
