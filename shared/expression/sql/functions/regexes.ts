import type { Value } from '../../../base/values';
import { quote } from '../../../base/words';
import type { FieldType } from '../../../schema/field-type';
import { remembering, strictCall, tryLiteral } from '../calls';
import { checkLength, JobFailure } from '../failure';
import { mapFrom } from '../maps';
import { operandsOf } from '../operands';
import { compileRegex, type Regex } from '../regex';
import { refusalAt } from '../syntax';
import { arrayOf, BOOLEAN, INT, mapOf, STRING } from '../types';
import { special, type Definition } from './define';

/** A function of a text and a pattern. `broken` is what Flink gives for a pattern that is not well formed. */
function withRegex(
  usage: string,
  help: string,
  more: string,
  type: FieldType | undefined,
  apply: (regex: Regex, text: string, more: never) => Value,
  broken: Value = null,
): Definition {
  return special(usage, help, (call) => {
    const operands = operandsOf(call, `text text ${more}`);
    tryLiteral(call, 1, compileRegex);
    return strictCall(call.name, type, operands, () => {
      const compile = remembering(compileRegex);
      return (text: string, pattern: string, third: never) => {
        const regex = compile(pattern);
        return regex ? apply(regex, text, third) : broken;
      };
    });
  });
}

const hasGroup = (regex: Regex, group: Value): boolean => Number(group) >= 0 && Number(group) <= regex.groups;

function extract(regex: Regex, text: string, group = 0): Value {
  return hasGroup(regex, group) ? (regex.first(text)?.group(group) ?? null) : null;
}

function extractAll(regex: Regex, text: string, group = 1): Value {
  return hasGroup(regex, group) ? Array.from(regex.all(text), (match) => match.group(group)) : null;
}

function replace(regex: Regex, text: string, replacement: string): string {
  let [result, at] = ['', 0];
  for (const match of regex.all(text)) {
    result += text.slice(at, match.start()) + replacement;
    at = match.end();
    if (result.length > at) checkLength(result.length);
  }
  return result + text.slice(at);
}

/** As Java splits: with no `most`, empty pieces at the end are dropped. */
function split(regex: Regex, text: string, most = Infinity): string[] {
  const pieces: string[] = [];
  let at = 0;
  for (const match of regex.all(text)) {
    if (match.end() === 0) continue;
    if (pieces.push(text.slice(at, match.start())) + 1 >= most) return [...pieces, text.slice(match.end())];
    at = match.end();
  }
  pieces.push(text.slice(at));
  return most < Infinity ? pieces : pieces.slice(0, pieces.findLastIndex(Boolean) + 1);
}

function separator(pattern: string): Regex {
  const regex = compileRegex(pattern);
  if (!regex) throw new JobFailure(`The separator ${quote(pattern)} is no regular expression.`);
  return regex;
}

const textToMap = special(
  'STR_TO_MAP(text, between pairs?, within a pair?)',
  'A MAP from text such as a=1,b=2. The two separators are regular expressions.',
  (call) => {
    const operands = operandsOf(call, 'text text? text?');
    if (operands.length === 2) throw refusalAt(call, 'STR_TO_MAP takes both separators, or neither.');
    for (const index of [1, 2]) tryLiteral(call, index, compileRegex);
    return strictCall(call.name, mapOf(STRING, STRING), operands, () => {
      const [outer, inner] = [remembering(separator), remembering(separator)];
      return (text: string, between = ',', within = '=') => {
        const pairs =
          text === '' ? [] : split(outer(between), text).map((pair) => split(inner(within), pair, 2));
        return mapFrom(pairs.map(([key, value]) => [key!, value ?? null]));
      };
    });
  },
);

export const REGEXES: readonly Definition[] = [
  withRegex(
    'REGEXP(text, pattern)',
    'Whether the pattern matches anywhere in it. An empty one never does.',
    '',
    BOOLEAN,
    (regex, text) => regex.pattern !== '' && regex.test(text),
    false,
  ),
  withRegex(
    'REGEXP_EXTRACT(text, pattern, group?)',
    'A group of the first match, or all of that match.',
    'long?',
    STRING,
    extract,
  ),
  withRegex(
    'REGEXP_EXTRACT_ALL(text, pattern, group?)',
    'A group of each match, by default the first.',
    'long?',
    arrayOf(STRING),
    extractAll,
  ),
  withRegex(
    'REGEXP_REPLACE(text, pattern, replacement)',
    'With each match replaced. The replacement is plain text: $1 stays $1.',
    'text',
    STRING,
    replace,
  ),
  withRegex(
    'REGEXP_COUNT(text, pattern)',
    'How many matches there are.',
    '',
    INT,
    (regex, text) => Array.from(regex.all(text)).length,
  ),
  withRegex(
    'REGEXP_INSTR(text, pattern)',
    'Where the first match is, counted from 1, or 0.',
    '',
    INT,
    (regex, text) => (regex.first(text)?.start() ?? -1) + 1,
  ),
  withRegex('REGEXP_SUBSTR(text, pattern)', 'The first match.', '', STRING, extract),
  textToMap,
];
