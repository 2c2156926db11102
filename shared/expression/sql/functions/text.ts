import type { Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { strictCall, totalCall } from '../calls';
import { characterCount, reversed, sliceCharacters } from '../characters';
import { checkLength, joinWithin } from '../failure';
import { operandsOf, unified } from '../operands';
import { joinTexts } from '../operators/text';
import { INT, STRING } from '../types';
import { alsoCalled, likeFirst, special, strict, total, type Definition } from './define';

/** The type of a part of a text. */
const noLonger = ({ type }: Expression): FieldType => ({
  kind: 'STRING',
  length: type?.kind === 'STRING' ? type.length : undefined,
});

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
  return joinWithin(texts.filter((text) => text !== null) as string[], separator);
}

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
      noLonger,
      substring,
    ),
  ),
  strict(
    'LEFT(text, length)',
    'Its first characters.',
    'text int',
    noLonger,
    (text: string, length: number) => sliceCharacters(text, 0, Math.max(length, 0)),
  ),
  strict(
    'RIGHT(text, length)',
    'Its last characters.',
    'text int',
    noLonger,
    (text: string, length: number) => (length > 0 ? sliceCharacters(text, -length) : ''),
  ),
  special(
    'TRIM([BOTH | LEADING | TRAILING] characters? FROM text)',
    'Without spaces, or those characters, at its ends. TRIM(text) will do.',
    (call) => {
      const side = call.words[0]!.word;
      const operands = operandsOf(call, 'text text?');
      return strictCall('TRIM', noLonger(operands[0]!), operands, () =>
        trimmer(side !== 'TRAILING', side !== 'LEADING'),
      );
    },
  ),
  strict(
    'LTRIM(text, characters?)',
    'Without spaces, or those characters, at its start.',
    'text text?',
    noLonger,
    trimmer(true, false),
  ),
  strict('RTRIM(text, characters?)', 'The same at its end.', 'text text?', noLonger, trimmer(false, true)),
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
