import protobuf, { type Field, type Type } from 'protobufjs';
import descriptors, { type IFileDescriptorProto } from 'protobufjs/ext/descriptor.js';
import descriptor from 'protobufjs/google/protobuf/descriptor.json';
import { setField, type Row, type Value } from '../../shared/base/values';
import * as typed from '../input/typed-values';
import type { Schema } from './registry';

type Fields = Record<string, unknown>;

/** Files that a registry takes as known, and so gives no reference to. Only names, numbers and types matter. */
const BUILT_IN = Object.entries({
  'confluent.type.Decimal': 'bytes value = 1; uint32 precision = 2; int32 scale = 3;',
  'google.type.Date': 'int32 year = 1; int32 month = 2; int32 day = 3;',
  'google.type.TimeOfDay': 'int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4;',
  'google.type.Decimal': 'string value = 1;',
  'google.type.Money': 'string currency_code = 1; int64 units = 2; int32 nanos = 3;',
  'google.type.LatLng': 'double latitude = 1; double longitude = 2;',
  'google.type.Interval': 'google.protobuf.Timestamp start_time = 1; google.protobuf.Timestamp end_time = 2;',
});
const WELL_KNOWN = ['any', 'duration', 'empty', 'field_mask', 'struct', 'timestamp', 'wrappers'];

const messagesIn = (space: protobuf.NamespaceBase): Type[] =>
  space.nestedArray.filter((each) => each instanceof protobuf.Type);

/** Adds a file to `root`, and gives its package. Confluent's Python serializer registers its descriptor, in Base64. */
function addFile(root: protobuf.Root, source: string): string | undefined {
  if (!/^[A-Za-z\d+/]+=*$/.test(source)) return protobuf.parse(source, root, { keepCase: true }).package;
  const file = descriptors.FileDescriptorProto.decode(Buffer.from(source, 'base64')) as IFileDescriptorProto;
  const space = file.package ? root.define(file.package) : root;
  if (file.syntax === 'editions')
    throw new Error('it is a descriptor of an edition, and not of proto2 or proto3');
  const context = { edition: file.syntax, keepCase: true };
  for (const type of file.messageType ?? []) space.add(protobuf.Type.fromDescriptor(type, context));
  for (const type of file.enumType ?? []) space.add(protobuf.Enum.fromDescriptor(type, context));
  return file.package;
}

/** The top-level messages of a file in their order, with all that they use resolved. */
function parseSchema(text: string, references: Schema['references']): Type[] {
  const root = new protobuf.Root();
  const parse = (source: string): string | undefined => addFile(root, source);
  const name = parse(text);
  // Now, before other files add to the same package.
  const own = messagesIn(name ? root.define(name) : root);
  for (const { name: file, text: source } of references)
    if (!file.startsWith('google/protobuf/')) parse(source);
  for (const file of WELL_KNOWN) root.addJSON(protobuf.common.get(`google/protobuf/${file}.proto`)!.nested!);
  // Custom options extend its messages.
  if (root.deferred.length > 0)
    root.addJSON(descriptor.nested as unknown as Record<string, protobuf.AnyNestedObject>);
  for (const [type, fields] of BUILT_IN) {
    const dot = type.lastIndexOf('.');
    if (!root.lookup(`.${type}`))
      parse(`syntax = "proto3"; package ${type.slice(0, dot)}; message ${type.slice(dot + 1)} { ${fields} }`);
  }
  root.resolveAll();
  return own;
}

const millis = ({ seconds, nanos }: Row): Value => Number(seconds) * 1000 + Math.trunc(Number(nanos) / 1e6);
const two = (part: unknown): string => String(part).padStart(2, '0');

/** Messages that stand for a plain value, from their plain fields. */
const STANDS_FOR: Record<string, (fields: Row, raw: Fields, type: Type) => Value> = {
  '.google.protobuf.Timestamp': millis,
  '.google.protobuf.Duration': millis,
  '.google.protobuf.Struct': ({ fields }) => fields!,
  '.google.protobuf.ListValue': ({ values }) => values!,
  '.google.protobuf.Value': (fields, { kind }) =>
    kind === 'nullValue' ? null : (fields[kind as string] ?? null),
  '.google.protobuf.Any': (fields, { value }, { root }) => {
    const packed = root.lookup(`.${(fields.type_url as string).split('/').at(-1)}`);
    return packed instanceof protobuf.Type
      ? { ...fields, value: decode(packed, Buffer.from(value as Uint8Array)) }
      : fields;
  },
  '.confluent.type.Decimal': ({ scale }, { value }) =>
    typed.fromDecimal(Buffer.from(value as Uint8Array), scale as number),
  '.google.type.Date': ({ year, month, day }) => `${two(year).padStart(4, '0')}-${two(month)}-${two(day)}`,
  ...Object.fromEntries(
    ['Double', 'Float', 'Int64', 'UInt64', 'Int32', 'UInt32', 'Bool', 'String', 'Bytes'].map((kind) => [
      `.google.protobuf.${kind}Value`,
      ({ value }: Row) => value!,
    ]),
  ),
};

function plainItem({ type, resolvedType }: Field, item: unknown): Value {
  if (resolvedType instanceof protobuf.Type) return item ? plainMessage(resolvedType, item as Fields) : null;
  if (resolvedType) return resolvedType.valuesById[item as number] ?? (item as number);
  if (type.endsWith('64')) return typed.fromWhole(BigInt(String(item)));
  if (type === 'bytes') return typed.fromBytes(Buffer.from(item as Uint8Array));
  if (type === 'float') return typed.fromFloat(item as number);
  return type === 'double' ? typed.fromDouble(item as number) : (item as Value);
}

function plainField(field: Field, message: Fields): Value {
  const value = message[field.name];
  if (field instanceof protobuf.MapField) {
    // The library keeps a 64-bit key as its eight bytes.
    const nameOf = (key: string): string =>
      field.keyType.endsWith('64')
        ? String(protobuf.util.longFromKey(key, /^[uf]/.test(field.keyType)) as unknown)
        : key;
    return Object.fromEntries(
      Object.entries(value as Fields).map(([key, item]) => [
        nameOf(key),
        plainItem(field as unknown as Field, item),
      ]),
    );
  }
  if (field.repeated) {
    const items = (value as unknown[]).map((item) => plainItem(field, item));
    // A registry may write a map out as the list of entries that it is on the wire.
    if (!field.resolvedType?.getOption('map_entry')) return items;
    return Object.fromEntries((items as Row[]).map((entry) => [entry.key, entry.value]));
  }
  const isUnset =
    field.hasPresence && !Object.hasOwn(message, field.name) && field.getOption('default') === undefined;
  return isUnset ? null : plainItem(field, value);
}

function plainMessage(type: Type, message: Fields): Value {
  const fields: Record<string, Value> = {};
  for (const field of type.fieldsArray)
    if (!field.declaringField) setField(fields, field.name, plainField(field, message));
  const standsFor = STANDS_FOR[type.fullName];
  return standsFor ? standsFor(fields, message, type) : fields;
}

const decode = (type: Type, bytes: Uint8Array): Value =>
  plainMessage(type, type.decode(bytes) as unknown as Fields);

/** The bytes start with the way to their message in the file: a count, then as many indexes. No index means the first. */
export function protobufDecoder(text: string, references: Schema['references']): (bytes: Buffer) => Value {
  const top = parseSchema(text, references);
  return (bytes) => {
    const reader = protobuf.Reader.create(bytes);
    const depth = reader.sint32();
    let type = depth === 0 ? top[0] : undefined;
    for (let level = 0, choices = top; level < depth; level++) {
      type = choices[reader.sint32()];
      if (!type) break;
      choices = messagesIn(type);
    }
    if (!type) throw new Error('it names a message that the schema lacks');
    return decode(type, bytes.subarray(reader.pos));
  };
}
