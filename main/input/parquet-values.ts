import type { SchemaElement, SchemaTree } from 'hyparquet';
import type { Row, Value } from '../../shared/base/values';
import { PLAIN } from '../../shared/input/number-types';
import { libraries } from './libraries';
import * as typed from './typed-values';

const JULIAN_DAY_OF_EPOCH = 2_440_588n;

/** A type as newer writers give it. Older ones give only a converted type. */
function logicalTypeOf({
  logical_type: logical,
  converted_type: converted,
  scale = 0,
  precision = 0,
}: SchemaElement): SchemaElement['logical_type'] {
  if (logical?.type) return logical;
  const [type, unit] = converted?.split('_') ?? [];
  if (type === 'TIME' || type === 'TIMESTAMP')
    return { type, unit: unit as typed.TimeUnit, isAdjustedToUTC: true };
  if (type === 'UINT') return { type: 'INTEGER', bitWidth: Number(unit), isSigned: false };
  if (type === 'DECIMAL') return { type, scale, precision };
  return ['DATE', 'LIST', 'MAP', 'INTERVAL'].includes(type!) ? { type: type as 'DATE' } : undefined;
}

/** What a leaf stands for, in Avro's words. Undefined unless it is a whole number. */
function numberTypeOf(element: SchemaElement): string | undefined {
  const logical = logicalTypeOf(element);
  if (element.type === 'INT96') return 'timestamp-int96';
  if (logical?.type === 'TIMESTAMP')
    return `${logical.isAdjustedToUTC ? '' : 'local-'}timestamp-${logical.unit.toLowerCase()}`;
  if (logical?.type === 'TIME') return `time-${logical.unit.toLowerCase()}`;
  if (logical?.type === 'DATE') return 'date';
  return element.type?.startsWith('INT') ? PLAIN : undefined;
}

function fromInt96(bits: bigint): Value {
  const nanos = ((bits >> 64n) - JULIAN_DAY_OF_EPOCH) * 86_400_000_000_000n + BigInt.asUintN(64, bits);
  return typed.fromInstant(nanos, 'NANOS');
}

function fromInterval(bytes: Uint8Array): Row {
  const part = (index: number): number => Buffer.from(bytes).readUInt32LE(4 * index);
  return { months: part(0), days: part(1), milliseconds: part(2) };
}

export function converterOf(element: SchemaElement): (raw: never) => Value {
  const logical = logicalTypeOf(element);
  if (element.type === 'INT96') return fromInt96;
  switch (logical?.type) {
    case 'TIMESTAMP': {
      const from = logical.isAdjustedToUTC ? typed.fromInstant : typed.fromLocalTimestamp;
      return (time: bigint) => from(time, logical.unit);
    }
    case 'TIME':
      return (time: typed.Whole) => typed.fromTimeOfDay(time, logical.unit);
    case 'DATE':
      return typed.fromDate;
    case 'DECIMAL':
      return (units: typed.Whole | Uint8Array) => typed.fromDecimal(units, logical.scale);
    case 'UUID':
      return typed.fromUuid;
    case 'INTERVAL':
      return fromInterval;
    case 'FLOAT16':
      return (bytes: Uint8Array) => typed.fromDouble(libraries().parseFloat16(bytes)!);
    case 'INTEGER':
      if (logical.isSigned) break;
      return (bits: typed.Whole) =>
        typeof bits === 'number' ? bits >>> 0 : typed.fromWhole(BigInt.asUintN(64, bits));
    default:
  }
  switch (element.type) {
    case 'BOOLEAN':
      return Boolean;
    case 'INT32':
    case 'INT64':
      return typed.fromWhole;
    case 'FLOAT':
      return typed.fromFloat;
    case 'DOUBLE':
      return typed.fromDouble;
    default:
      return typed.fromBytes;
  }
}

/** A node of a schema that hyparquet is given without its names and types, so that it makes only structs and arrays. */
export interface Node extends SchemaTree {
  element: SchemaElement & { written: SchemaElement };
  children: Node[];
}

type Shape = (raw: Value) => Value;

/** Takes a field out of the struct that hyparquet made. */
function fieldOf(node: Node, shape = shapeOf(node)): Shape {
  const { name, repetition_type: kind } = node.element;
  return (struct) => {
    const raw = (struct as Row)[name] as Value;
    return raw === null ? null : kind === 'REPEATED' ? (raw as Value[]).map(shape) : shape(raw);
  };
}

/** LIST or MAP, for a group that is one. */
function collectionOf({ element, children: [child, ...others] }: Node): string | undefined {
  const repeats = child?.element.repetition_type === 'REPEATED' && others.length === 0;
  return repeats ? logicalTypeOf(element.written)?.type : undefined;
}

/** The item of a list. Older writers, parquet-avro among them, repeat the item itself, with no group around it. */
function itemOf({ element, children: [child] }: Node): Node {
  const [item] = child!.children;
  const isItem =
    child!.children.length !== 1 ||
    item!.element.repetition_type === 'REPEATED' ||
    ['array', `${element.written.name}_tuple`].includes(child!.element.written.name);
  return isItem ? child! : item!;
}

export function numberTypesIn(node: Node, way: string[] = []): [path: string, type: string][] {
  const collection = collectionOf(node);
  if (collection === 'LIST') return numberTypesIn(itemOf(node), way);
  if (collection === 'MAP')
    return node.children[0]!.children.slice(1).flatMap((value) => numberTypesIn(value, [...way, '*']));
  const type = numberTypeOf(node.element.written);
  if (type) return [[way.join('.'), type]];
  return node.children.flatMap((child) => numberTypesIn(child, [...way, child.element.written.name]));
}

/** Names a node's fields, and makes its lists and maps. hyparquet's own misreads lists of two levels. */
export function shapeOf(node: Node): Shape {
  const { children } = node;
  const [child] = children;
  if (!child) return (value) => value;
  const type = collectionOf(node);
  if (type === 'MAP') {
    const [key, value] = child.children.map((part) => fieldOf(part));
    const entries = fieldOf(child, (entry) => [key!(entry), value?.(entry) ?? null]);
    return (raw) => typed.fromMap(entries(raw) as [Value, Value][]);
  }
  if (type === 'LIST') {
    const item = itemOf(node);
    return fieldOf(child, item === child ? undefined : fieldOf(item));
  }
  const names = children.map(({ element }) => element.written.name);
  const fields = children.map((each) => fieldOf(each));
  return (raw) =>
    typed.rowOf(
      names,
      fields.map((field) => field(raw)),
    );
}
