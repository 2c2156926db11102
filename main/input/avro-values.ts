import { isRow, type Row, type Value } from '../../shared/base/values';
import { AvroCursor } from './avro-cursor';
import * as typed from './typed-values';

export interface AvroType {
  read: (from: AvroCursor) => Value;
  /** The ways to the fields within it that are instants. An empty one is the value itself. */
  instants: readonly (readonly string[])[];
}

interface Definition {
  type: unknown;
  name?: string;
  namespace?: string | null;
  fields: { name: string; type: unknown }[];
  symbols: string[];
  items: unknown;
  values: unknown;
  size: number;
  logicalType?: string;
  scale?: number;
  'connect.name'?: string;
  'connect.parameters'?: { scale?: string };
}

const plain = (read: AvroType['read']): AvroType => ({ read, instants: [] });
const local = (unit: typed.TimeUnit): AvroType =>
  plain((from) => typed.fromLocalTimestamp(from.long(), unit));
const time = (unit: typed.TimeUnit): AvroType => plain((from) => typed.fromTimeOfDay(from.long(), unit));
const date = plain((from) => typed.fromDate(from.long()));
const instant = (unit: typed.TimeUnit): AvroType => ({
  read: (from) => typed.fromInstant(from.long(), unit),
  instants: [[]],
});

const PRIMITIVES = Object.entries({
  null: plain(() => null),
  boolean: plain((from) => from.boolean()),
  int: plain((from) => from.int()),
  long: plain((from) => typed.fromWhole(from.long())),
  float: plain((from) => typed.fromFloat(from.float())),
  double: plain((from) => typed.fromDouble(from.double())),
  bytes: plain((from) => typed.fromBytes(from.bytes())),
  string: plain((from) => from.string()),
});

/** What a whole number can stand for, by its logical type or its name in Kafka Connect. */
const TIMES = new Map<string | undefined, AvroType>(
  Object.entries({
    date,
    'time-millis': time('MILLIS'),
    'time-micros': time('MICROS'),
    'timestamp-millis': instant('MILLIS'),
    'timestamp-micros': instant('MICROS'),
    'timestamp-nanos': instant('NANOS'),
    'local-timestamp-millis': local('MILLIS'),
    'local-timestamp-micros': local('MICROS'),
    'local-timestamp-nanos': local('NANOS'),
    'org.apache.kafka.connect.data.Date': date,
    'org.apache.kafka.connect.data.Time': time('MILLIS'),
    'org.apache.kafka.connect.data.Timestamp': instant('MILLIS'),
    'io.debezium.time.Date': date,
    'io.debezium.time.Time': time('MILLIS'),
    'io.debezium.time.MicroTime': time('MICROS'),
    'io.debezium.time.NanoTime': time('NANOS'),
    'io.debezium.time.Timestamp': instant('MILLIS'),
    'io.debezium.time.MicroTimestamp': instant('MICROS'),
    'io.debezium.time.NanoTimestamp': instant('NANOS'),
  }),
);

function logicalType(definition: Definition): AvroType | undefined {
  const { type, logicalType: logical, 'connect.name': connect } = definition;
  if (type === 'int' || type === 'long') return TIMES.get(logical) ?? TIMES.get(connect);
  if (connect === 'io.debezium.data.VariableScaleDecimal') {
    return plain((from) => {
      const scale = from.int();
      return typed.fromDecimal(from.bytes(), scale);
    });
  }
  if (type !== 'bytes' && type !== 'fixed') return undefined;
  const size = type === 'fixed' ? definition.size : undefined;
  if (logical === 'uuid' && size === 16) return plain((from) => typed.fromUuid(from.bytes(size)));
  if (logical !== 'decimal' && connect !== 'org.apache.kafka.connect.data.Decimal') return undefined;
  const scale = Number(definition.scale ?? definition['connect.parameters']?.scale ?? 0);
  return plain((from) => typed.fromDecimal(from.bytes(size), scale));
}

/** Reads schemas, and remembers the types that they name. */
class Types {
  private readonly named = new Map<string, AvroType>(PRIMITIVES);

  of(schema: unknown, namespace: string): AvroType {
    if (typeof schema === 'string') {
      const type = this.named.get(`${namespace}.${schema}`) ?? this.named.get(schema);
      if (!type) throw new Error(`the schema does not define the type ${JSON.stringify(schema)}`);
      return type;
    }
    if (Array.isArray(schema)) {
      const branches = schema.map((branch) => this.of(branch, namespace));
      return {
        read: (from) => from.oneOf(branches).read(from),
        instants: branches.flatMap(({ instants }) => instants),
      };
    }
    if (!isRow(schema)) throw new Error('a type is missing from the schema');
    const definition = schema as unknown as Definition;
    const { name = '' } = definition;
    const space = definition.namespace ?? namespace;
    const fullName = name.includes('.') || !space ? name : `${space}.${name}`;
    // It is named before it is made, since a record can hold itself.
    const type = plain(() => null);
    if (['record', 'error', 'enum', 'fixed'].includes(definition.type as string))
      this.named.set(fullName, type);
    const inner = name ? fullName.slice(0, Math.max(0, fullName.lastIndexOf('.'))) : namespace;
    return Object.assign(type, logicalType(definition) ?? this.defined(definition, inner));
  }

  private defined(definition: Definition, namespace: string): AvroType {
    switch (definition.type) {
      case 'record':
      case 'error':
        return record(definition.fields.map(({ name, type }) => ({ name, type: this.of(type, namespace) })));
      case 'array':
        return array(this.of(definition.items, namespace));
      case 'map':
        return map(this.of(definition.values, namespace));
      case 'enum':
        return plain((from) => from.oneOf(definition.symbols));
      case 'fixed':
        if (!Number.isInteger(definition.size)) throw new Error('a fixed type has no size in the schema');
        return plain((from) => typed.fromBytes(from.bytes(definition.size)));
      default: {
        const type = this.of(definition.type, namespace);
        return { read: (from) => type.read(from), instants: type.instants };
      }
    }
  }
}

function record(fields: readonly { name: string; type: AvroType }[]): AvroType {
  return {
    read: (from): Row => {
      const row = {};
      for (const { name, type } of fields) typed.setField(row, name, type.read(from));
      return row;
    },
    instants: fields.flatMap(({ name, type }) => type.instants.map((path) => [name, ...path])),
  };
}

function array(type: AvroType): AvroType {
  return plain((from) => {
    const items: Value[] = [];
    from.items(() => items.push(type.read(from)));
    return items;
  });
}

function map(type: AvroType): AvroType {
  return plain((from): Row => {
    const row = {};
    from.items(() => typed.setField(row, from.string(), type.read(from)));
    return row;
  });
}

/** Schemas are parsed JSON. `references` name the types that it uses, each after those that it uses itself. */
export function avroType(schema: unknown, references: readonly unknown[] = []): AvroType {
  const types = new Types();
  for (const reference of references) types.of(reference, '');
  return types.of(schema, '');
}

/** Decodes one value that starts at `at`. It throws on bytes that do not fit the schema. */
export function avroDecoder(
  schema: unknown,
  references?: readonly unknown[],
): (bytes: Uint8Array, at: number) => { value: Value; end: number } {
  const { read } = avroType(schema, references);
  return (bytes, at) => {
    const from = new AvroCursor(bytes, at);
    return { value: read(from), end: from.at };
  };
}
