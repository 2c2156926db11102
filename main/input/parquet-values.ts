import type { SchemaElement, SchemaTree } from 'hyparquet';
import type { Row, Value } from '../../shared/base/values';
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

export function isInstant(element: SchemaElement): boolean {
  const logical = logicalTypeOf(element);
  return element.type === 'INT96' || (logical?.type === 'TIMESTAMP' && logical.isAdjustedToUTC);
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

/** Names a node's fields, and makes its lists and maps. hyparquet's own misreads lists of two levels. */
export function shapeOf({ element: { written }, children }: Node): Shape {
  const [child, ...others] = children;
  if (!child) return (value) => value;
  const type =
    child.element.repetition_type === 'REPEATED' && others.length === 0 && logicalTypeOf(written)?.type;
  if (type === 'MAP') {
    const [key, value] = child.children.map((part) => fieldOf(part));
    const entries = fieldOf(child, (entry) => [key!(entry), value?.(entry) ?? null]);
    return (raw) => typed.fromMap(entries(raw) as [Value, Value][]);
  }
  if (type === 'LIST') {
    const [item] = child.children;
    // Older writers, parquet-avro among them, repeat the item itself, with no group around it.
    const isItem =
      child.children.length !== 1 ||
      item!.element.repetition_type === 'REPEATED' ||
      ['array', `${written.name}_tuple`].includes(child.element.written.name);
    return fieldOf(child, isItem ? undefined : fieldOf(item!));
  }
  const names = children.map(({ element }) => element.written.name);
  const fields = children.map((each) => fieldOf(each));
  return (raw) =>
    typed.rowOf(
      names,
      fields.map((field) => field(raw)),
    );
}
