import { printParseErrorCode, visit } from 'jsonc-parser';
import { BadInput } from '../base/problem';
import { quote } from '../base/words';

/** Keeps every recursive walk over a pipeline far from the end of the stack. */
export const MAX_NESTING = 100;

const TOO_DEEP = `Lists and objects are nested more than ${MAX_NESTING} deep.`;

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'A name in double quotes must come here. Is there a comma too many?',
  ValueExpected: 'A value must come here. Is there a comma too many?',
  ColonExpected: 'A colon is missing.',
  CommaExpected: 'A comma is missing.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'More follows after the end of the JSON.',
  InvalidCommentToken: 'JSON has no comments.',
  UnexpectedEndOfComment: 'JSON has no comments.',
  UnexpectedEndOfString: 'This text lacks its closing quote.',
  InvalidEscapeCharacter: 'A backslash in text must be doubled, as in "C:\\\\data".',
  InvalidUnicode: 'A backslash in text must be doubled, unless it starts an escape such as \\u00e9.',
  InvalidCharacter: 'This text holds a raw tab or another control character.',
};

/** `JSON.parse`, but a mistake is `BadInput` with its line, column and cause. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    refuse(text);
  }
  if (nestsDeeper(value, MAX_NESTING)) refuse(text);
  return value;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}

/** Reads the text again with a slower parser that knows where it is. */
function refuse(text: string): never {
  const stop = (message: string, line: number, column: number): never => {
    throw new BadInput({ message, place: `line ${line + 1}, column ${column + 1}` });
  };
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (++depth > MAX_NESTING) stop(TOO_DEEP, line, column);
  };
  const leave = (): void => {
    depth--;
  };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onError(code, offset, length, line, column) {
        const cause =
          offset >= text.length
            ? 'The file ends too early.'
            : (CAUSES[printParseErrorCode(code)] ??
              `${quote(text.slice(offset, offset + length))} cannot stand here. Text needs double quotes.`);
        stop(`This is not valid JSON. ${cause}`, line, column);
      },
    },
    { disallowComments: true },
  );
  throw new BadInput({ message: 'This is not valid JSON.' });
}
