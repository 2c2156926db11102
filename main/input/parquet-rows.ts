import type { SchemaElement, SchemaTree } from 'hyparquet';
import { asText, type Row, type Value } from '../../shared/base/values';
import { libraries } from './libraries';
import { ParquetColumn, type Levels } from './parquet-column';
import * as typed from './typed-values';

const JULIAN_DAY_OF_EPOCH = 2_440_588n;

type Read = () => Value;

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

function isInstant(element: SchemaElement): boolean {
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

function converterOf(element: SchemaElement): (raw: never) => Value {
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

/** Puts rows together from the leaf columns of a schema, by their definition and repetition levels. */
export class ParquetRows {
  /** In the order of a row group's columns. */
  readonly columns: ParquetColumn[] = [];
  /** The ways to the fields that are instants. */
  readonly instants: string[][] = [];
  readonly next: () => Row;

  constructor(root: SchemaTree) {
    this.next = this.struct(root, { definition: 0, repetition: 0 });
  }

  /** `content` reads the node where it is present, or one of its repeats. */
  private field(node: SchemaTree, outer: Levels, content = this.content.bind(this)): Read {
    const { repetition_type: kind } = node.element;
    if (kind !== 'OPTIONAL' && kind !== 'REPEATED') return content(node, outer);
    const definition = outer.definition + 1;
    const repetition = outer.repetition + Number(kind === 'REPEATED');
    const start = this.columns.length;
    const read = content(node, { definition, repetition });
    const leaves = this.columns.slice(start);
    const first = leaves[0]!;
    const isAbsent = (): boolean => {
      if (first.definition >= definition) return false;
      for (const leaf of leaves) leaf.skip(definition);
      return true;
    };
    if (kind === 'OPTIONAL') return () => (isAbsent() ? null : read());
    return () => {
      if (isAbsent()) return [];
      const items = [read()];
      while (first.repetition === repetition) items.push(read());
      return items;
    };
  }

  private content(node: SchemaTree, levels: Levels): Read {
    const [child] = node.children;
    if (!child) {
      const column = new ParquetColumn(node, levels, converterOf(node.element));
      this.columns.push(column);
      if (levels.repetition === 0 && isInstant(node.element)) this.instants.push(node.path);
      return () => column.take();
    }
    if (node.children.length === 1 && child.element.repetition_type === 'REPEATED') {
      const type = logicalTypeOf(node.element)?.type;
      if (type === 'LIST') return this.list(node, child, levels);
      if (type === 'MAP') return this.map(child, levels);
    }
    return this.struct(node, levels);
  }

  private struct(node: SchemaTree, levels: Levels): () => Row {
    const fields = node.children.map((child) => ({
      name: child.element.name,
      read: this.field(child, levels),
    }));
    return () => {
      const row = {};
      for (const { name, read } of fields) typed.setField(row, name, read());
      return row;
    };
  }

  private list(node: SchemaTree, repeated: SchemaTree, levels: Levels): Read {
    const [item, ...others] = repeated.children;
    // Older writers, parquet-avro among them, repeat the item itself, with no group around it.
    const isItem =
      !item ||
      others.length > 0 ||
      item.element.repetition_type === 'REPEATED' ||
      ['array', `${node.element.name}_tuple`].includes(repeated.element.name);
    return this.field(repeated, levels, isItem ? undefined : (_, inner) => this.field(item, inner));
  }

  private map(repeated: SchemaTree, levels: Levels): Read {
    const readEntries = this.field(repeated, levels, (entry, inner) => {
      const parts = entry.children.map((part) => this.field(part, inner));
      return () => parts.map((read) => read());
    });
    return () => {
      const row = {};
      for (const [key, value = null] of readEntries() as [Value, Value?][])
        typed.setField(row, asText(key), value);
      return row;
    };
  }
}
