import type { Value } from '../../../base/values';
import { quote } from '../../../base/words';
import type { FieldType } from '../../../schema/field-type';
import type { Expression } from '../../tree';
import { coerced, remembering, totalCall, tryLiteral, type Call, type Resolver } from '../calls';
import { isCastable } from '../casts';
import { JobFailure } from '../failure';
import { operandsOf } from '../operands';
import { refusalAt } from '../syntax';
import { arrayOf, BOOLEAN, sameType, STRING, typeText } from '../types';
import { special, strict, type Definition } from './define';
import { follow, parsePath } from './json-path';
import { JsonNumber, jsonText, parseJson, type Json } from './json-text';

const isScalar = (json: Json): boolean => !(json instanceof Map || Array.isArray(json));
const plainText = (json: Json): string => (typeof json === 'string' ? json : jsonText(json));

/** The words of a call, which must fit a pattern with named groups. */
export function clausesOf(call: Call, pattern: string): Record<string, string | undefined> {
  const match = new RegExp(`^${pattern}$`).exec(call.words.map(({ word }) => `${word} `).join(''));
  if (!match) throw refusalAt(call, `Write this as ${call.usage}.`);
  return match.groups ?? {};
}

const onEither = (choices: string): string => `(?:(?:${choices}) ON (?:EMPTY|ERROR) ){0,2}`;

/** Which of ON EMPTY and ON ERROR says what. They may come in either order. */
function behaviours(call: Call): { on: string; choice: string }[] {
  const words = call.words.map(({ word }) => word).join(' ');
  return Array.from(words.matchAll(/(EMPTY (?:ARRAY|OBJECT)|\w+) ON (EMPTY|ERROR)/g), ([, choice, on]) => ({
    on: on!,
    choice: choice!,
  }));
}

function failing(call: Call, on: string, text: string): never {
  throw new JobFailure(
    `${call.name} finds nothing that it can give in ${quote(text)}, and has ERROR ON ${on}.`,
  );
}

/** `answer` gets what the path leads to, and the operands after the path. */
function searching(
  call: Call,
  type: FieldType | undefined,
  more: Expression[],
  answer: (found: Json | undefined, lax: boolean, text: string, more: Value[]) => Value,
): Expression {
  const operands = operandsOf(
    { ...call, operands: call.operands.slice(0, call.operands.length - more.length) },
    'text text',
  );
  tryLiteral(call, 1, parsePath);
  return totalCall(call.name, type, [...operands, ...more], () => {
    const pathOf = remembering(parsePath);
    return (text: string | null, written: string | null, ...values: Value[]) => {
      if (text === null || written === null) return null;
      const path = pathOf(written);
      return answer(follow(path, text), path.lax, text, values);
    };
  });
}

/** Flink does not convert: the JSON value must be of the very type. */
function returned(json: Json, type: FieldType): Value {
  if (type.kind === 'STRING') return plainText(json);
  if (type.kind === 'BOOLEAN' && typeof json === 'boolean') return json;
  if (json instanceof JsonNumber) {
    const [number, isWhole] = [Number(json.text), !/[.e]/i.test(json.text)];
    if (type.kind === 'INT' ? isWhole && (number | 0) === number : type.kind === 'DOUBLE' && !isWhole)
      return number;
  }
  throw new JobFailure(
    `JSON_VALUE cannot return ${quote(plainText(json))} as ${typeText(type)}. Cast its text instead.`,
  );
}

function jsonValue(call: Call): Expression {
  clausesOf(call, `(?:RETURNING )?${onEither('NULL|ERROR|DEFAULT')}`);
  const type = !call.target || call.target.kind === 'STRING' ? STRING : call.target;
  if (!['STRING', 'BOOLEAN', 'INT', 'DOUBLE'].includes(type.kind))
    throw refusalAt(call, 'JSON_VALUE returns only STRING, BOOLEAN, INT or DOUBLE. Cast its text instead.');
  const all = behaviours(call);
  const defaults = all.filter(({ choice }) => choice === 'DEFAULT');
  const values = call.operands.slice(call.operands.length - defaults.length).map((value) => {
    if (value.type && !isCastable(value.type, type))
      throw refusalAt(call, `The DEFAULT must be ${typeText(type)}.`);
    return coerced(value, type);
  });
  return searching(call, type, values, (found, lax, text, given) => {
    if (found !== undefined && found !== null && isScalar(found)) return returned(found, type);
    const on = lax && found !== undefined ? 'EMPTY' : 'ERROR';
    const behaviour = all.find((each) => each.on === on);
    return behaviour?.choice === 'ERROR'
      ? failing(call, on, text)
      : (given[defaults.indexOf(behaviour!)] ?? null);
  });
}

function jsonQuery(call: Call): Expression {
  const wrapping =
    '(?:WITHOUT (?:ARRAY )?WRAPPER |(?<wrap>WITH (?:CONDITIONAL |UNCONDITIONAL )?)(?:ARRAY )?WRAPPER )?';
  const { wrap } = clausesOf(
    call,
    `(?:RETURNING )?${wrapping}${onEither('NULL|ERROR|EMPTY ARRAY|EMPTY OBJECT')}`,
  );
  const type = call.target ?? STRING;
  const asList = sameType(type, arrayOf(STRING));
  if (!asList && type.kind !== 'STRING')
    throw refusalAt(call, 'JSON_QUERY returns only STRING or ARRAY<STRING>.');
  const all = behaviours(call);
  return searching(call, type, [], (found, lax, text) => {
    const wraps =
      wrap &&
      found !== undefined &&
      found !== null &&
      !(wrap === 'WITH CONDITIONAL ' && Array.isArray(found));
    const json = wraps ? [found] : found;
    if (asList && Array.isArray(json)) return json.map((item) => (item === null ? null : plainText(item)));
    if (!asList && json !== undefined && !isScalar(json)) return jsonText(json);
    const on = lax && json !== undefined && isScalar(json) ? 'EMPTY' : 'ERROR';
    const choice = all.find((each) => each.on === on)?.choice;
    if (choice === 'ERROR') return failing(call, on, text);
    return choice === 'EMPTY ARRAY'
      ? asList
        ? []
        : '[]'
      : choice === 'EMPTY OBJECT' && !asList
        ? '{}'
        : null;
  });
}

function jsonExists(call: Call): Expression {
  const { error } = clausesOf(call, '(?:(?<error>TRUE|FALSE|UNKNOWN|ERROR) ON ERROR )?');
  return searching(call, BOOLEAN, [], (found, _lax, text) => {
    if (found !== undefined) return found !== null;
    return error === 'ERROR' ? failing(call, 'ERROR', text) : error === 'UNKNOWN' ? null : error === 'TRUE';
  });
}

function unquote(text: string): string {
  const json = text.startsWith('"') && text.endsWith('"') ? parseJson(text) : undefined;
  return typeof json === 'string' ? json : text;
}

const isJson =
  (test: (json: Json) => boolean): Resolver =>
  (call) =>
    totalCall(call.name, BOOLEAN, operandsOf(call, 'text'), () => (text: string | null) => {
      const json = text === null ? undefined : parseJson(text);
      return json !== undefined && test(json);
    });

export const JSON_TESTS: Readonly<Record<string, Resolver>> = {
  'IS JSON VALUE': isJson(() => true),
  'IS JSON SCALAR': isJson(isScalar),
  'IS JSON ARRAY': isJson(Array.isArray),
  'IS JSON OBJECT': isJson((json) => json instanceof Map),
};

export const JSON_READERS: readonly Definition[] = [
  special(
    'JSON_VALUE(json, path [RETURNING type] [DEFAULT x ON EMPTY] [DEFAULT y ON ERROR])',
    "The scalar at a path such as '$.a[0]', as text, or NULL. NULL or ERROR may stand for a DEFAULT.",
    jsonValue,
  ),
  special(
    'JSON_QUERY(json, path [RETURNING ARRAY<STRING>] [WITH [CONDITIONAL] WRAPPER] [EMPTY ARRAY ON ERROR])',
    'The object or the array at a path, as JSON text, or NULL.',
    jsonQuery,
  ),
  special(
    'JSON_EXISTS(json, path [TRUE ON ERROR])',
    'Whether the path leads to anything but null.',
    jsonExists,
  ),
  strict(
    'JSON_UNQUOTE(json)',
    'A JSON string as the text that it holds. Any other text stays.',
    'text',
    STRING,
    unquote,
  ),
];
