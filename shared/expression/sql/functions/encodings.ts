import type { Value } from '../../../base/values';
import { quote } from '../../../base/words';
import type { Expression } from '../../tree';
import { strictCall, tryLiteral } from '../calls';
import { checkLength, JobFailure } from '../failure';
import { operandsOf } from '../operands';
import { ownLimit } from '../syntax';
import { INT, isInteger, STRING, typeText } from '../types';
import { fromBase64, hashOf, toBase64, toHex, utf8Bytes, type Hash } from './bytes';
import { special, strict, type Definition } from './define';

function hashing(hash: Hash, digits: number): Definition {
  const type = { kind: 'STRING', length: digits, fixed: true } as const;
  return strict(
    `${hash.toUpperCase()}(text)`,
    `Its hash, as ${digits} hexadecimal digits.`,
    'text',
    type,
    (text: string) => hashOf(hash, text),
  );
}

function sha2(bits: number): Hash {
  if (bits === 224 || bits === 256 || bits === 384 || bits === 512) return `sha${bits}`;
  throw new JobFailure('SHA2 has 224, 256, 384 or 512 bits.');
}

const inBase = (base: number, integer: Value): string =>
  BigInt.asUintN(64, BigInt(integer as number))
    .toString(base)
    .toUpperCase();

function hex(value: Value, isText: boolean): string {
  if (!isText) return inBase(16, value);
  checkLength(2 * (value as string).length);
  return toHex(value as string);
}

function encodeBase64(text: string): string {
  checkLength((text.length * 4) / 3);
  return toBase64(text);
}

function decodeBase64(base64: string): string {
  const text = fromBase64(base64);
  if (text === undefined) throw new JobFailure(`${quote(base64)} is not Base64.`);
  return text;
}

/** Java's hash codes, by type. */
const HASH_CODES: Readonly<Record<string, (value: never) => number>> = {
  STRING: (text: string) =>
    Math.abs(text.split('').reduce((hash, unit) => (Math.imul(hash, 31) + unit.charCodeAt(0)) | 0, 0)) | 0,
  BOOLEAN: (value: boolean) => (value ? 1231 : 1237),
  TINYINT: Number,
  SMALLINT: Number,
  INT: Number,
  BIGINT: (value: number) => Number(BigInt.asIntN(32, BigInt(value) ^ (BigInt(value) >> 32n))),
};

export const ENCODINGS: readonly Definition[] = [
  strict(
    'ASCII(text)',
    'Its first byte in UTF-8, from -128 to 127, or 0.',
    'text',
    INT,
    (text: string) => ((utf8Bytes(text.slice(0, 2))[0] ?? 0) << 24) >> 24,
  ),
  strict('CHR(code)', 'The character with that code, modulo 256.', 'long', STRING, (code: Value) =>
    Number(code) < 0 ? '' : String.fromCharCode(Number(BigInt(code as number) % 256n)),
  ),
  strict('BIN(integer)', 'Its binary digits.', 'long', STRING, (integer: Value) => inBase(2, integer)),
  special('HEX(integer or text)', "Its hexadecimal digits, or those of a text's bytes.", (call) => {
    const isText = !isInteger(call.operands[0]?.type);
    return strictCall(
      'HEX',
      STRING,
      operandsOf(call, isText ? 'text' : 'long'),
      () => (value: Value) => hex(value, isText),
    );
  }),
  strict('TO_BASE64(text)', 'Its bytes in Base64.', 'text', STRING, encodeBase64),
  strict('FROM_BASE64(text)', 'The text that it encodes.', 'text', STRING, decodeBase64),
  hashing('md5', 32),
  hashing('sha1', 40),
  hashing('sha224', 56),
  hashing('sha256', 64),
  hashing('sha384', 96),
  hashing('sha512', 128),
  special('SHA2(text, bits)', 'Its hash of 224, 256, 384 or 512 bits.', (call) => {
    const operands = operandsOf(call, 'text int');
    tryLiteral(call, 1, sha2);
    return strictCall(
      'SHA2',
      { kind: 'STRING', length: 128 },
      operands,
      () => (text: string, bits: number) => hashOf(sha2(bits), text),
    );
  }),
  special('HASH_CODE(x)', "Java's hash code of a text, an integer or a BOOLEAN.", (call) => {
    const [operand] = operandsOf(call, call.operands[0]?.type ? 'any' : 'text') as [Expression];
    const hash = HASH_CODES[operand.type!.kind];
    if (!hash) throw ownLimit(call, `HASH_CODE of ${typeText(operand.type)}`);
    return strictCall('HASH_CODE', INT, [operand], () => hash);
  }),
];
