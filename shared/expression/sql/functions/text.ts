import type { Value } from '../../../base/values';
import type { Expression } from '../../tree';
import { strictCall, totalCall } from '../calls';
import { characterCount, sliceCharacters } from '../characters';
import { checkLength, JobFailure } from '../failure';
import { operandsOf, unified } from '../operands';
import { joinTexts } from '../operators/text';
import { arrayOf, BOOLEAN, INT, STRING } from '../types';
import { alsoCalled, likeFirst, special, strict, total, type Definition } from './define';

function trimmer(leading: boolean, trailing: boolean): (text: string, characters?: string) => string {
  return (text, characters = ' ') => {
    const [all, cut] = [Array.from(text), new Set(characters)];
    const from = leading ? all.findIndex((each) => !cut.has(each)) : 0;
    const to = trailing ? all.findLastIndex((each) => !cut.has(each)) + 1 : all.length;
    return from < 0 ? '' : all.slice(from, to).join('');
  };
}

function substring(text: string, position: number, length = Infinity): Value {
  if (length < 0) return null;
  const from = position < 0 ? characterCount(text) + position : Math.max(position - 1, 0);
  return from < 0 ? '' : sliceCharacters(text, from, from + length);
}

function positionOf(part: string, text: string, from = 1): number {
  if (part === '') return 1;
  const at = text.indexOf(part, from > 1 ? sliceCharacters(text, 0, from - 1).length : 0);
  return at < 0 ? 0 : characterCount(text.slice(0, at)) + 1;
}

const reversed = (text: string): string => Array.from(text).toReversed().join('');

function occurrence(text: string, part: string, from = 1, nth = 1): number {
  if (nth <= 0) throw new JobFailure('INSTR counts occurrences from 1.');
  if (from < 0) {
    const found = occurrence(reversed(text), reversed(part), -from, nth);
    return found && characterCount(text) + 2 - found - characterCount(part);
  }
  if (from === 0 || part === '') return Math.min(from, 1);
  let at = sliceCharacters(text, 0, from - 1).length - 1;
  for (let seen = 0; seen < nth; seen++) if ((at = text.indexOf(part, at + 1)) < 0) return 0;
  return characterCount(text.slice(0, at)) + 1;
}

function padder(side: 'padStart' | 'padEnd'): (text: string, length: number, pad: string) => Value {
  return (text, length, pad) => {
    checkLength(length);
    return length < 0 || pad === '' ? null : text.slice(0, length)[side](length, pad);
  };
}

function repeat(text: string, times: number): string {
  checkLength(text.length * times);
  return text.repeat(Math.max(times, 0));
}

function replace(text: string, sought: string, replacement: string): string {
  const pieces = sought === '' ? ['', ...text.split(''), ''] : text.split(sought);
  if (replacement.length > sought.length)
    checkLength(text.length + (pieces.length - 1) * (replacement.length - sought.length));
  return pieces.join(replacement);
}

/** As in Flink, a single character that is left at the end is lost. */
function overlay(text: string, placed: string, from: number, length = placed.length): string {
  if (from <= 0 || from > text.length) return text;
  const rest = length > 0 && from + length <= text.length ? text.slice(from - 1 + length) : '';
  return joinTexts(text.slice(0, from - 1) + placed, rest);
}

function translate(text: string | null, from: string | null, to: string | null): Value {
  const replacements = Array.from(to ?? '');
  const table = new Map(
    Array.from(from ?? '', (each, at) => [each, replacements[at] ?? ''] as const).toReversed(),
  );
  return text && Array.from(text, (each) => table.get(each) ?? each).join('');
}

export function joinKnown(texts: readonly Value[], separator: string): string {
  const known = texts.filter((text) => text !== null) as string[];
  checkLength(known.reduce((length, text) => length + text.length + separator.length, 0));
  return known.join(separator);
}

const split = (text: string, separator: string | RegExp): string[] =>
  text === '' ? [] : text.split(separator);

export const TEXT: readonly Definition[] = [
  ...alsoCalled(
    ['CHARACTER_LENGTH'],
    strict('CHAR_LENGTH(text)', 'How many characters it has.', 'text', INT, characterCount),
  ),
  strict('UPPER(text)', 'In upper case.', 'text', likeFirst, (text: string) => text.toUpperCase()),
  strict('LOWER(text)', 'In lower case.', 'text', likeFirst, (text: string) => text.toLowerCase()),
  strict(
    'INITCAP(text)',
    'Each word with a capital, and the rest in lower case.',
    'text',
    likeFirst,
    (text: string) =>
      text.replace(/[A-Za-z\d]+/g, (word) => word[0]!.toUpperCase() + word.slice(1).toLowerCase()),
  ),
  strict(
    'CONCAT(a, b, …)',
    'The texts joined, or NULL if any is NULL.',
    'text text*',
    STRING,
    (...texts: string[]) => texts.reduce(joinTexts),
  ),
  total(
    'CONCAT_WS(separator, a, b, …)',
    'The texts that are not NULL, with the separator between.',
    'text text*',
    STRING,
    (separator: string | null, ...texts: Value[]) =>
      separator === null ? null : joinKnown(texts, separator),
  ),
  ...alsoCalled(
    ['SUBSTR'],
    strict(
      'SUBSTRING(text, from, length?)',
      'A part, counted from 1, or from the end if negative. Also written with FROM and FOR.',
      'text int int?',
      STRING,
      substring,
    ),
  ),
  strict('LEFT(text, length)', 'Its first characters.', 'text int', STRING, (text: string, length: number) =>
    sliceCharacters(text, 0, Math.max(length, 0)),
  ),
  strict('RIGHT(text, length)', 'Its last characters.', 'text int', STRING, (text: string, length: number) =>
    length > 0 ? sliceCharacters(text, -length) : '',
  ),
  special(
    'TRIM([BOTH | LEADING | TRAILING] characters? FROM text)',
    'Without spaces, or those characters, at its ends. TRIM(text) will do.',
    (call) => {
      const side = call.words[0]!.word;
      return strictCall('TRIM', STRING, operandsOf(call, 'text text?'), () =>
        trimmer(side !== 'TRAILING', side !== 'LEADING'),
      );
    },
  ),
  strict(
    'LTRIM(text, characters?)',
    'Without spaces, or those characters, at its start.',
    'text text?',
    STRING,
    trimmer(true, false),
  ),
  strict('RTRIM(text, characters?)', 'The same at its end.', 'text text?', STRING, trimmer(false, true)),
  strict('BTRIM(text, characters?)', 'The same at both ends.', 'text text?', STRING, trimmer(true, true)),
  strict(
    'LPAD(text, length, pad)',
    'Filled on the left to that length, or cut to it.',
    'text int text',
    STRING,
    padder('padStart'),
  ),
  strict(
    'RPAD(text, length, pad)',
    'Filled on the right to that length, or cut to it.',
    'text int text',
    STRING,
    padder('padEnd'),
  ),
  strict('REPEAT(text, times)', 'The text that many times.', 'text int', STRING, repeat),
  strict('REVERSE(text)', 'Backwards.', 'text', STRING, reversed),
  strict(
    'REPLACE(text, part, replacement)',
    'With each occurrence of the part replaced.',
    'text text text',
    STRING,
    replace,
  ),
  strict(
    'OVERLAY(text PLACING part FROM position FOR length?)',
    'With a stretch replaced by the part.',
    'text text long long?',
    STRING,
    overlay,
  ),
  total(
    'TRANSLATE(text, from, to)',
    'With each character of from replaced by the one at its place in to, or removed.',
    'text text text',
    STRING,
    translate,
  ),
  strict(
    'POSITION(part IN text FROM start?)',
    'Where the part first is, counted from 1, or 0.',
    'text text int?',
    INT,
    positionOf,
  ),
  strict(
    'LOCATE(part, text, start?)',
    'Where the part first is, counted from 1, or 0.',
    'text text int?',
    INT,
    positionOf,
  ),
  strict(
    'INSTR(text, part, start?, nth?)',
    'Where its nth occurrence is, or 0. A negative start searches backwards.',
    'text text int? int?',
    INT,
    occurrence,
  ),
  strict(
    'STARTSWITH(text, part)',
    'Whether it begins with the part.',
    'text text',
    BOOLEAN,
    (text: string, part: string) => text.startsWith(part),
  ),
  strict(
    'ENDSWITH(text, part)',
    'Whether it ends with the part.',
    'text text',
    BOOLEAN,
    (text: string, part: string) => text.endsWith(part),
  ),
  strict('SPLIT(text, separator)', 'Its pieces, as an ARRAY.', 'text text', arrayOf(STRING), split),
  special('SPLIT_INDEX(text, separator, index)', 'One of its pieces, counted from 0, or NULL.', (call) => {
    // The separator may be a character's code.
    const needs = call.operands[1]?.type?.kind === 'INT' ? 'text int int' : 'text text int';
    return strictCall(
      call.name,
      STRING,
      operandsOf(call, needs),
      () => (text: string, separator: string | number, index: number) =>
        split(text, typeof separator === 'number' ? String.fromCharCode(separator) : separator || /\s/)[
          index
        ] ?? null,
    );
  }),
  special('ELT(n, a, b, …)', 'The nth of the texts, or NULL.', (call) => {
    const [nth, ...texts] = operandsOf(call, 'long text text*') as [Expression, ...Expression[]];
    const { type } = unified({ ...call, operands: texts }, [...texts.keys()]);
    return totalCall(
      'ELT',
      type,
      [nth, ...texts],
      () =>
        (n: Value, ...values: Value[]) =>
          values[Number(n) - 1] ?? null,
    );
  }),
];
