import type { Value } from '../../../base/values';
import { quote } from '../../../base/words';
import type { Expression } from '../../tree';
import { refusalOfOperand, strictCall, totalCall, type Call } from '../calls';
import { checkLength, JobFailure } from '../failure';
import { operandsOf } from '../operands';
import { STRING, typeText } from '../types';
import { special, strict, type Definition } from './define';
import { clausesOf } from './json';
import { arrayText, jsonText, objectText, parseJson, unwritable, valueAsJson } from './json-text';

/** Inside one another, these are taken as JSON and not as text. */
const BUILDERS = ['JSON', 'JSON_OBJECT', 'JSON_ARRAY'];

function writerOf(call: Call, index: number): (value: Value) => string {
  const operand = call.operands[index]!;
  const odd = unwritable(operand.type);
  if (odd)
    throw refusalOfOperand(
      call,
      index,
      `Flink cannot write ${typeText(odd)} as JSON. Cast it, say to STRING.`,
    );
  const isJson = call.name !== 'JSON_STRING' && operand.kind === 'call' && BUILDERS.includes(operand.name);
  return (value) => (isJson && value !== null ? (value as string) : valueAsJson(value, operand.type));
}

const onNull = (call: Call): string | undefined =>
  clausesOf(call, '(?:(?<choice>NULL|ABSENT) ON NULL )?').choice;

function jsonObject(call: Call): Expression {
  const keepsNulls = onNull(call) !== 'ABSENT';
  const members = call.operands.flatMap((key, index) => {
    if (index % 2 === 1) return [];
    if (key.kind !== 'literal' || typeof key.value !== 'string')
      throw refusalOfOperand(
        call,
        index,
        'Flink needs a key of JSON_OBJECT to be written out, in single quotes.',
      );
    return [{ key: key.value, at: index + 1, write: writerOf(call, index + 1) }];
  });
  return totalCall(
    call.name,
    STRING,
    call.operands,
    () =>
      (...values: Value[]) =>
        objectText(
          members
            .filter(({ at }) => keepsNulls || values[at] !== null)
            .map(({ key, at, write }) => [key, write(values[at]!)]),
        ),
  );
}

function jsonArray(call: Call): Expression {
  const keepsNulls = onNull(call) === 'NULL';
  const writers = call.operands.map((_, index) => writerOf(call, index));
  return totalCall(
    call.name,
    STRING,
    call.operands,
    () =>
      (...values: Value[]) =>
        arrayText(values.flatMap((value, at) => (keepsNulls || value !== null ? [writers[at]!(value)] : []))),
  );
}

function asJson(text: string): Value {
  if (text.trim() === '') return null;
  const json = parseJson(text);
  if (json === undefined) throw new JobFailure(`${quote(text)} is not JSON.`);
  return jsonText(json);
}

/** Flink escapes a slash and all that is not ASCII, and makes a mess of a character beyond 16 bits. */
function jsonQuote(text: string): string {
  const escaped = text
    .split('')
    .map((unit, at) => {
      if (unit > '\x7f') return `\\u${text.codePointAt(at)!.toString(16).padStart(4, '0')}`;
      return unit === '/' ? '\\/' : /["\\\b\f\n\r\t]/.test(unit) ? JSON.stringify(unit).slice(1, -1) : unit;
    })
    .join('');
  checkLength(escaped.length);
  return `"${escaped}"`;
}

export const JSON_BUILDERS: readonly Definition[] = [
  special(
    "JSON_OBJECT('key' VALUE x, … [ABSENT ON NULL])",
    'An object as JSON text, with its keys in order.',
    jsonObject,
  ),
  special(
    'JSON_ARRAY(a, b, … [NULL ON NULL])',
    'An array as JSON text. A NULL is left out by default.',
    jsonArray,
  ),
  strict(
    'JSON(text)',
    'Inside JSON_OBJECT or JSON_ARRAY: the text as JSON, not as a string.',
    'text',
    STRING,
    asJson,
  ),
  special('JSON_STRING(x)', 'Any value as JSON text.', (call) => {
    const operands = operandsOf(call, 'any');
    const write = writerOf(call, 0);
    return strictCall(call.name, STRING, operands, () => write);
  }),
  strict('JSON_QUOTE(text)', 'As a JSON string.', 'text', STRING, jsonQuote),
];
