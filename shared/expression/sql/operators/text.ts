import { quote } from '../../../base/words';
import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { remembering, strictCall, tryLiteral, type Call, type Resolver } from '../calls';
import { checkLength, JobFailure, orNull } from '../failure';
import { operandsOf } from '../operands';
import { compileRe2, quoteRegex } from '../regex';
import { BOOLEAN, STRING } from '../types';

type Matcher = (text: string) => boolean;

/** For a pattern whose only wildcard is %, given as the pieces between. */
function piecesMatcher(pieces: string[]): Matcher {
  const [first, last, inner] = [pieces[0]!, pieces.at(-1)!, pieces.slice(1, -1)];
  if (pieces.length === 1) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let at = first.length;
    for (const piece of inner) {
      at = text.indexOf(piece, at);
      if (at < 0) return false;
      at += piece.length;
    }
    return text.length - last.length >= at && text.endsWith(last);
  };
}

/** `plain` translates a character that is not escaped, and `special` are those that may be. */
function patternMatcher(
  pattern: string,
  escape: string | undefined,
  special: string,
  plain: (character: string) => string,
): Matcher {
  if (escape !== undefined && escape.length !== 1) throw new JobFailure('An ESCAPE must be one character.');
  const characters = Array.from(pattern);
  let source = '';
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at]!;
    if (character !== escape) source += character === '%' ? '.*' : character === '_' ? '.' : plain(character);
    else if (++at < characters.length && (special + escape).includes(characters[at]!))
      source += quoteRegex(characters[at]!);
    else
      throw new JobFailure(
        `In the pattern ${quote(pattern)}, ${escape} must stand before a wildcard or itself.`,
      );
  }
  const regex = compileRe2(`(?s:${source})`);
  if (!regex) throw new JobFailure(`The pattern ${quote(pattern)} is not well formed.`);
  return (text) => regex.matches(text);
}

function likeMatcher(pattern: string, escape = '\\'): Matcher {
  if (escape.length === 1 && !pattern.includes('_') && !pattern.includes(escape))
    return piecesMatcher(pattern.split('%'));
  return patternMatcher(pattern, escape, '%_', quoteRegex);
}

function similarMatcher(pattern: string, escape?: string): Matcher {
  const named = pattern.replace(/\[:([A-Za-z]+):\]/g, (name) => name.toLowerCase().replace('white', ''));
  return patternMatcher(named, escape, '%_[]()|^-+*?{}', (character) =>
    character === '\\' ? '\\\\' : character,
  );
}

function matchOf(call: Call, matcherOf: (pattern: string, escape?: string) => Matcher): Expression {
  const operands = operandsOf(call, 'text text text?');
  const written = operands[2]?.kind === 'literal' ? (operands[2].value as string) : undefined;
  if (operands.length === 2 || written !== undefined) {
    const attempt = (pattern: string): Matcher => matcherOf(pattern, written);
    // Flink looks at a pattern before it runs only for LIKE.
    tryLiteral(call, 1, call.name === 'LIKE' ? attempt : orNull(attempt));
  }
  return strictCall(call.name, BOOLEAN, operands, () => {
    const withEscape = (escape?: string): ((pattern: string) => Matcher) =>
      remembering((pattern) => matcherOf(pattern, escape));
    const [plain, escaped] = [withEscape(), remembering(withEscape)];
    return (text: string, pattern: string, escape?: string) =>
      (escape === undefined ? plain : escaped(escape))(pattern)(text);
  });
}

function likeOf(call: Call): Expression {
  const pattern = call.operands[1]!;
  const isQuick =
    call.operands.length === 2 &&
    pattern.kind === 'literal' &&
    typeof pattern.value === 'string' &&
    !pattern.value.includes('_');
  // Flink's shortcut for such a pattern knows no escape, and takes an empty one to match all.
  return matchOf(call, isQuick ? (text) => piecesMatcher((text || '%').split('%')) : likeMatcher);
}

function joinedType(a: FieldType | undefined, b: FieldType | undefined): FieldType {
  if (a?.kind !== 'STRING' || b?.kind !== 'STRING' || a.length === undefined || b.length === undefined)
    return STRING;
  return { kind: 'STRING', length: a.length + b.length, ...(a.fixed && b.fixed && { fixed: true }) };
}

export function joinTexts(a: string, b: string): string {
  checkLength(a.length + b.length);
  return a + b;
}

export const TEXT_OPERATORS: Readonly<Record<string, Resolver>> = {
  '||'(call) {
    const operands = operandsOf(call, 'text text');
    return strictCall('||', joinedType(operands[0]!.type, operands[1]!.type), operands, () => joinTexts);
  },
  LIKE: likeOf,
  'SIMILAR TO': (call) => matchOf(call, similarMatcher),
};
