import { crc32, inflateRawSync } from 'node:zlib';
import type { Value } from '../../shared/base/values';
import { quote } from '../../shared/base/words';
import { badFile, type ByteSource, type Format } from '../../shared/input/formats/format';
import { LIMITS } from '../../shared/input/limits';
import { avroDecoder, type AvroDecoder } from './avro-values';
import { libraries } from './libraries';
import { EndsEarly, ROWS_PER_BATCH, typedFormat, type Decode } from './typed-format';
import { asBuffer } from './typed-values';
import { unzstd } from './zstd';

const MAGIC = 'Obj\u0001';
const SYNC_BYTES = 16;
const BLOCK_BYTES = LIMITS.smallUnpackedBytes * 4;

const CODECS = new Map<string, (block: Buffer) => Uint8Array>([
  ['null', (block) => block],
  ['deflate', (block) => inflateRawSync(block, { maxOutputLength: BLOCK_BYTES })],
  ['snappy', unsnappy],
  ['zstandard', (block) => unzstd(block, BLOCK_BYTES)],
]);

/** Snappy's bytes start with the unpacked size, and Avro puts a checksum after them. */
function unsnappy(block: Buffer): Uint8Array {
  const { readVarInt, snappyUncompress } = libraries();
  const size = readVarInt({ view: new DataView(block.buffer, block.byteOffset, block.length), offset: 0 });
  const bytes = new Uint8Array(Math.min(size, BLOCK_BYTES));
  snappyUncompress(block.subarray(0, -4), bytes);
  if (crc32(bytes) !== block.readUInt32BE(block.length - 4)) throw new Error('the checksum differs');
  return bytes;
}

function decoderOf(schema: unknown, source: ByteSource): AvroDecoder {
  try {
    return avroDecoder(schema);
  } catch (error) {
    throw badFile(source, `The schema of this Avro file cannot be read: ${(error as Error).message}.`);
  }
}

function* decode(source: ByteSource): ReturnType<Decode> {
  const head = asBuffer(source.slice(0, LIMITS.rowBytes));
  if (head.toString('latin1', 0, MAGIC.length) !== MAGIC)
    throw badFile(source, 'This is not an Avro container file.');
  const header = avroDecoder({ type: 'map', values: 'string' })(head, MAGIC.length);
  const { 'avro.codec': codec = 'null', 'avro.schema': schema } = header.value as Record<string, string>;
  const unpack = CODECS.get(codec);
  if (!unpack)
    throw badFile(
      source,
      `This Avro file is compressed with ${quote(codec)}, which cannot be read. Save it with deflate, snappy or zstandard.`,
    );
  const [read, readInt] = [decoderOf(JSON.parse(schema!), source), avroDecoder('int')];
  const sync = head.subarray(header.end, header.end + SYNC_BYTES);
  // A block is its count of values, its size, its bytes and the header's sync marker.
  for (let at = header.end + SYNC_BYTES, end = 0; at !== source.size; at = end) {
    const start = source.slice(at, at + 20);
    const count = readInt(start, 0);
    const size = readInt(start, count.end);
    end = at + size.end + Math.max(0, size.value as number) + SYNC_BYTES;
    if (end > source.size) throw new EndsEarly();
    const block = asBuffer(source.slice(at + size.end, end));
    if (!block.subarray(-SYNC_BYTES).equals(sync)) throw new Error('the block does not end where it should');
    const bytes = asBuffer(unpack(block.subarray(0, -SYNC_BYTES)));
    let offset = 0;
    for (let left = count.value as number; left > 0; left -= ROWS_PER_BATCH) {
      const values: Value[] = [];
      try {
        while (values.length < Math.min(left, ROWS_PER_BATCH)) {
          const next = read(bytes, offset);
          values.push(next.value);
          offset = next.end;
        }
      } catch (cause) {
        throw new Error('a whole block does not fit the schema', { cause });
      }
      yield { values, done: (at + ((end - at) * offset) / (bytes.length || 1)) / source.size };
    }
    if (offset !== bytes.length) throw new Error('bytes are left over');
  }
  return read.numberTypes;
}

/** Avro's object container file. */
export const avro: Format = typedFormat('Avro', new RegExp(`^${MAGIC}`), decode);
