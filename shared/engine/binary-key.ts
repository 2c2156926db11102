import murmurhash from 'murmurhash';
import { DAY } from '../base/duration';
import type { Value } from '../base/values';
import { decimalOf, rescale } from '../expression/sql/decimal';
import { bitsOf } from '../expression/sql/numbers';
import { isTimestamp, type FieldType } from '../schema/field-type';

// Flink SQL hashes the bytes of a row that has only the key: a word of null flags, a word for the field, then longer text.

const WORD = 8;
const SEED = 42;

type Writer = (field: DataView, value: Value) => void;

const writeInteger = (field: DataView, integer: bigint, bits = 64): void =>
  field.setBigUint64(0, BigInt.asUintN(bits, integer), true);

/** For the types whose values fit in their word. */
function writerOf(type: FieldType): Writer | undefined {
  const bits = type.kind === 'BOOLEAN' ? 8 : bitsOf(type);
  if (bits) return (field, value) => writeInteger(field, BigInt(value as number | string | boolean), bits);
  if (type.kind === 'FLOAT') return (field, value) => field.setFloat32(0, Number(value), true);
  if (type.kind === 'DOUBLE') return (field, value) => field.setFloat64(0, Number(value), true);
  if (type.kind === 'DATE')
    return (field, value) => field.setInt32(0, Date.parse(value as string) / DAY, true);
  if (type.kind === 'DECIMAL' && type.precision <= 18)
    return (field, value) => writeInteger(field, rescale(decimalOf(value), type.scale).units);
  if (isTimestamp(type) && 'precision' in type && type.precision <= 3)
    return (field, value) => writeInteger(field, BigInt(value as number));
  return undefined;
}

export function isHashable(type: FieldType): boolean {
  return type.kind === 'STRING' || writerOf(type) !== undefined;
}

function utf8(text: string): number[] {
  const escaped = encodeURIComponent(text.replace(/\p{Surrogate}/gu, '?'));
  return Array.from(escaped.matchAll(/%(..)|./g), ([plain, hex]) =>
    hex ? parseInt(hex, 16) : plain.charCodeAt(0),
  );
}

/** Java's hash code of a key of one field, whose type `isHashable`. */
export function binaryHash(value: Value, type: FieldType): number {
  const text = type.kind === 'STRING' && value !== null ? utf8(value as string) : undefined;
  const tail = text && text.length >= WORD ? Math.ceil(text.length / WORD) * WORD : 0;
  const row = new Uint8Array(2 * WORD + tail);
  const field = new DataView(row.buffer, WORD, WORD);
  if (value === null) row[1] = 1;
  else if (!text) writerOf(type)!(field, value);
  else if (tail === 0) {
    row.set(text, WORD);
    field.setUint8(WORD - 1, 0x80 | text.length);
  } else {
    row.set(text, 2 * WORD);
    field.setUint32(0, text.length, true);
    field.setUint32(4, 2 * WORD, true);
  }
  return murmurhash.v3(row, SEED) | 0;
}
