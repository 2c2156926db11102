import { strictCall } from '../calls';
import { characterCount, reversed, sliceCharacters } from '../characters';
import { JobFailure } from '../failure';
import { operandsOf } from '../operands';
import { arrayOf, BOOLEAN, INT, STRING } from '../types';
import { special, strict, type Definition } from './define';

function positionOf(part: string, text: string, from = 1): number {
  if (part === '') return 1;
  const at = text.indexOf(part, from > 1 ? sliceCharacters(text, 0, from - 1).length : 0);
  return at < 0 ? 0 : characterCount(text.slice(0, at)) + 1;
}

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

const split = (text: string, separator: string | RegExp): string[] =>
  text === '' ? [] : text.split(separator);

export const TEXT_SEARCH: readonly Definition[] = [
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
];
