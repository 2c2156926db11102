import { parseTree, type Node, type ParseError } from 'jsonc-parser';
import { asText, isRow, type Row, type Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import { timestampText } from '../calendar';
import { remembering } from '../calls';
import { decimalOf, decimalText, parseDecimal, rescale, type Decimal } from '../decimal';
import { checkLength, joinWithin } from '../failure';
import { doubleText } from '../numbers';
import { innerTypes, isInterval } from '../types';

// JSON text as Flink's functions read and write it: numbers keep their digits, and keys are written in order.

/** A number as it was written. */
export class JsonNumber {
  constructor(readonly text: string) {}
}

export type Json = null | boolean | string | JsonNumber | Json[] | Map<string, Json>;

/** Jackson's limit. */
const MAX_DEPTH = 1000;

function fromNode(node: Node, text: string, depth: number): Json {
  if (depth > MAX_DEPTH) throw new RangeError('Too deep');
  const inner = (child: Node): Json => fromNode(child, text, depth + 1);
  if (node.type === 'number') return new JsonNumber(text.slice(node.offset, node.offset + node.length));
  if (node.type === 'array') return node.children!.map(inner);
  if (node.type !== 'object') return node.value as Json;
  return new Map(node.children!.map(({ children }) => [children![0]!.value as string, inner(children![1]!)]));
}

/** Undefined if it is no JSON. What follows the first value is ignored. A row's text is often asked several things in turn. */
export const parseJson = remembering((text): Json | undefined => {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { disallowComments: true });
    const isClosed = root && /[\]}"]/.test(text[root.offset + root.length - 1]!);
    const faulty = errors.some(
      ({ offset, length }) => !isClosed || length === 0 || offset < root.offset + root.length,
    );
    return root && !faulty ? fromNode(root, text, 0) : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
});

/** As Java's BigDecimal prints. */
function bigDecimalText(decimal: Decimal): string {
  const sign = decimal.units < 0n ? '-' : '';
  const digits = String(decimal.units).slice(sign.length);
  const exponent = digits.length - 1 - decimal.scale;
  if (decimal.scale >= 0 && exponent >= -6) return decimalText(decimal);
  return `${sign}${digits[0]}${digits.length > 1 ? '.' : ''}${digits.slice(1)}E${exponent < 0 ? '' : '+'}${exponent}`;
}

function quoted(text: string): string {
  const json = JSON.stringify(text);
  checkLength(json.length);
  return json.includes('\\u')
    ? json.replace(/\\(?:u(....)|.)/g, (escape, code?: string) =>
        code ? `\\u${code.toUpperCase()}` : escape,
      )
    : json;
}

/** From JSON texts. */
export function objectText(members: Iterable<readonly [key: string, json: string]>): string {
  const sorted = [...new Map(members)].toSorted(([a], [b]) => (a < b ? -1 : 1));
  const texts = sorted.map(([key, json]) => `${quoted(key)}:${json}`);
  return `{${joinWithin(texts, ',')}}`;
}

export const arrayText = (items: readonly string[]): string => `[${joinWithin(items, ',')}]`;

export function jsonText(json: Json): string {
  if (json instanceof Map) return objectText(Array.from(json, ([key, value]) => [key, jsonText(value)]));
  if (Array.isArray(json)) return arrayText(json.map(jsonText));
  if (!(json instanceof JsonNumber)) return typeof json === 'string' ? quoted(json) : String(json);
  const decimal = parseDecimal(json.text);
  return decimal ? bigDecimalText(decimal) : json.text;
}

/** The type within one that Flink cannot write as JSON, if there is such. */
export function unwritable(type: FieldType | undefined): FieldType | undefined {
  if (!type) return undefined;
  const isOdd =
    ['DATE', 'TIME', 'NULL'].includes(type.kind) ||
    isInterval(type) ||
    (type.kind === 'MAP' && type.key.kind !== 'STRING');
  return isOdd ? type : innerTypes(type).map(unwritable).find(Boolean);
}

/** A value of a type as JSON text. */
export function valueAsJson(value: Value, type: FieldType | undefined): string {
  if (value === null) return 'null';
  if (Array.isArray(value))
    return arrayText(value.map((item: Value) => valueAsJson(item, type && innerTypes(type)[0])));
  if (isRow(value)) {
    const typeOf = (key: string): FieldType | undefined =>
      type?.kind === 'ROW' ? type.fields.find(({ name }) => name === key)?.type : type && innerTypes(type)[1];
    return objectText(
      Object.entries(value as Row).map(([key, item]) => [key, valueAsJson(item, typeOf(key))]),
    );
  }
  switch (type?.kind) {
    case 'BIGINT':
      return asText(value);
    case 'DECIMAL':
      return bigDecimalText(rescale(decimalOf(value), type.scale));
    case 'FLOAT':
    case 'DOUBLE':
      if (typeof value === 'string') return quoted(value);
      return jsonText(
        new JsonNumber(doubleText(type.kind === 'FLOAT' ? Math.fround(value as number) : value)),
      );
    case 'TIMESTAMP':
    case 'TIMESTAMP_LTZ': {
      const text = timestampText(value as number, 3)
        .replace(' ', 'T')
        .replace(/\.?0{0,3}$/, '');
      return quoted(type.kind === 'TIMESTAMP' ? text : `${text}Z`);
    }
    default:
      return typeof value === 'string' ? quoted(value) : asText(value);
  }
}
