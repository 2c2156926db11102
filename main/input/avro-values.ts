import type { ForSchemaOptions, Schema, Type } from 'avsc';
import type { Row, Value } from '../../shared/base/values';
import { addNumberTypes, PLAIN, type NumberTypes } from '../../shared/input/number-types';
import { libraries } from './libraries';
import { EndsEarly } from './typed-format';
import * as typed from './typed-values';

interface Definition {
  type: unknown;
  name?: string;
  namespace?: string | null;
  fields?: { name: string; type: unknown }[];
  symbols?: string[];
  values?: unknown;
  size?: number;
  logicalType?: string;
  scale?: number;
  'connect.name'?: string;
  'connect.parameters'?: { scale?: string };
}

/** The way to a whole number within a value, and what it stands for. An empty way is the value itself. */
type NumberType = [way: string[], type: string];

type AvroType = Type & { numbers?: NumberType[]; types?: AvroType[]; _read(tap: unknown): Value };

/** How far an index, or a count of items that take no bytes, may exceed the bytes that are left. */
const SLACK = 65_536;
/** avsc's own longs stop at 2^53. It asks for all these methods, though reading uses one. */
const LONGS = {
  ...Object.fromEntries(['toBuffer', 'fromJSON', 'toJSON', 'isValid', 'compare'].map((name) => [name, null])),
  fromBuffer: (bytes: Buffer): bigint => bytes.readBigInt64LE(),
};
const VARIABLE_DECIMAL = 'io.debezium.data.VariableScaleDecimal';
const TYPES = /^(?:null|boolean|int|long|float|double|bytes|string|record|error|enum|array|map|fixed)$/;

/** What a whole number can stand for, by its logical type. A name in Kafka Connect alone leaves it a number, as in Flink. */
const TIMES = new Map<
  string | undefined,
  [from: (time: typed.Whole, unit: typed.TimeUnit) => Value, unit: typed.TimeUnit]
>([
  ['date', [typed.fromDate, 'MILLIS']],
  ['time-millis', [typed.fromTimeOfDay, 'MILLIS']],
  ['time-micros', [typed.fromTimeOfDay, 'MICROS']],
  ['timestamp-millis', [typed.fromInstant, 'MILLIS']],
  ['timestamp-micros', [typed.fromInstant, 'MICROS']],
  ['timestamp-nanos', [typed.fromInstant, 'NANOS']],
  ['local-timestamp-millis', [typed.fromLocalTimestamp, 'MILLIS']],
  ['local-timestamp-micros', [typed.fromLocalTimestamp, 'MICROS']],
  ['local-timestamp-nanos', [typed.fromLocalTimestamp, 'NANOS']],
]);

const isWhole = ({ type }: Definition): boolean => type === 'int' || type === 'long';

function timeOf(definition: Definition): ReturnType<typeof TIMES.get> {
  return isWhole(definition) ? TIMES.get(definition.logicalType) : undefined;
}

const legalName = (name: string): string =>
  name.replace(/[^\w.]|(?<=^|\.)\d/g, (sign) => `_${sign.charCodeAt(0)}`);

/** A definition of the same bytes that avsc accepts. It refuses names and defaults that real schemas have. */
function legal(definition: Definition): object {
  const { type, name, namespace, fields, symbols, values } = definition;
  // As an object, a map would lose the key `__proto__`.
  if (type === 'map')
    return {
      type: 'array',
      items: {
        type: 'record',
        fields: [
          { name: 'key', type: 'string' },
          { name: 'value', type: values },
        ],
      },
    };
  const parts =
    definition['connect.name'] === VARIABLE_DECIMAL
      ? ['int', { type: 'bytes', logicalType: 'decimal' }]
      : fields?.map((field) => field.type);
  return {
    ...definition,
    name: name ? legalName(name) : undefined,
    namespace: typeof namespace === 'string' ? legalName(namespace) : undefined,
    fields: parts?.map((part, index) => ({ name: `_${index}`, type: part })),
    symbols: symbols?.map((_, index) => `_${index}`),
    aliases: undefined,
    default: undefined,
  };
}

/** From what avsc decodes by `legal(definition)`. */
function converterOf(definition: Definition): (raw: never) => Value {
  const { type, fields, symbols, logicalType, 'connect.name': connect } = definition;
  const time = timeOf(definition);
  if (time) return (whole: typed.Whole) => time[0](whole, time[1]);
  if (connect === VARIABLE_DECIMAL)
    return ({ _0: scale, _1: units }: { _0: number; _1: string }) => typed.fromDecimal(BigInt(units), scale);
  if (type === 'bytes' || type === 'fixed') {
    if (logicalType === 'uuid' && definition.size === 16) return typed.fromUuid;
    if (logicalType !== 'decimal' && connect !== 'org.apache.kafka.connect.data.Decimal')
      return typed.fromBytes;
    const scale = Number(definition.scale ?? definition['connect.parameters']?.scale ?? 0);
    return (units: Buffer) => typed.fromDecimal(units, scale);
  }
  const names = fields?.map(({ name }) => name);
  if (names) return (record: Row) => typed.rowOf(names, Object.values(record));
  if (symbols) return (symbol: string) => symbols[Number(symbol.slice(1))]!;
  if (type === 'map')
    return (entries: Row[]) => typed.fromMap(entries.map(({ key, value }) => [key!, value!]));
  if (type === 'long') return typed.fromWhole;
  if (type === 'float') return typed.fromFloat;
  return type === 'double' ? typed.fromDouble : (raw: Value) => raw;
}

const numbersOf = (type: AvroType): NumberType[] => type.numbers ?? type.types?.flatMap(numbersOf) ?? [];

/** `made` is avsc's type for `legal(definition)`. */
function numbersIn(definition: Definition, made: Type): NumberType[] {
  if (isWhole(definition)) return [[[], timeOf(definition) ? definition.logicalType! : PLAIN]];
  const { fields, itemsType } = made as Type & { fields: { type: AvroType }[]; itemsType: AvroType };
  const under = (name: string, part: AvroType): NumberType[] =>
    numbersOf(part).map(([way, type]) => [[name, ...way], type]);
  if (definition.type === 'array') return numbersOf(itemsType);
  if (definition.type === 'map')
    return numbersOf(itemsType).map(([[, ...way], type]) => [['*', ...way], type]);
  if (definition['connect.name'] === VARIABLE_DECIMAL) return [];
  return definition.fields?.flatMap(({ name }, index) => under(name, fields[index]!.type)) ?? [];
}

/** Makes each type one of avsc's logical types. A union of those needs no wrapper, whatever its branches. */
function typeHook(): ForSchemaOptions['typeHook'] {
  const { Type, types } = libraries().avsc;
  const underlying = new Set<unknown>();
  return (schema, options) => {
    if (typeof schema === 'string') {
      const name = legalName(schema);
      return options.registry[`${options.namespace}.${name}`] ?? options.registry[name];
    }
    if (Array.isArray(schema)) return undefined;
    const definition = schema as Definition;
    if (underlying.has(schema)) return definition.type === 'long' ? types.LongType.__with(LONGS) : undefined;
    if (typeof definition.type !== 'string' || !TYPES.test(definition.type))
      return Type.forSchema(definition.type as Schema, options);
    const accepted = legal(definition) as Schema;
    underlying.add(accepted);
    const type = new types.LogicalType(accepted, options);
    // A union may have a map beside an array.
    if (definition.type === 'map') Object.defineProperty(type, 'branchName', { value: 'map' });
    return Object.assign(type, {
      _fromValue: converterOf(definition),
      numbers: numbersIn(definition, type.underlyingType),
    });
  };
}

/** Decodes one value that starts at `at`. It throws on bytes that do not fit the schema. */
export interface AvroDecoder {
  (bytes: Uint8Array, at: number): { value: Value; end: number };
  numberTypes: NumberTypes;
}

/** Schemas are parsed JSON. `references` name the types that it uses, each after those that it uses itself. */
export function avroDecoder(schema: unknown, references: readonly unknown[] = []): AvroDecoder {
  const { avsc, avscUtils } = libraries();
  const options = {
    registry: Object.create(null) as Record<string, Type>,
    typeHook: typeHook(),
    wrapUnions: false,
    omitRecordMethods: true,
  };
  const type = [...references, schema]
    .map((each) => avsc.Type.forSchema(each as Schema, options))
    .at(-1) as AvroType;

  /** avsc makes as many items as a count says, bytes or no bytes. Only counts, lengths and indexes come this way. */
  class Tap extends avscUtils.Tap {
    override readLong(): number {
      const count = super.readLong();
      if (!(Math.abs(count) <= this.buf.length - this.pos + SLACK)) this.pos = Infinity;
      if (this.pos > this.buf.length) throw new EndsEarly();
      return count;
    }
  }

  const decode = (bytes: Uint8Array, at: number): ReturnType<AvroDecoder> => {
    const tap = new Tap(typed.asBuffer(bytes), at);
    try {
      const value = type._read(tap);
      if (tap.pos <= bytes.length) return { value, end: tap.pos };
    } catch (error) {
      if (tap.pos <= bytes.length) throw error;
    }
    throw new EndsEarly('the bytes end within a value');
  };
  const numbers = numbersOf(type).map(([way, each]) => [way.join('.'), each] as const);
  return Object.assign(decode, { numberTypes: addNumberTypes(new Map(), numbers) });
}
