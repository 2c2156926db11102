import { crc32, inflateRawSync } from 'node:zlib';
import { BadInput } from '../../shared/base/problem';
import { isRow } from '../../shared/base/values';
import { formatNumber, quote } from '../../shared/base/words';
import type { Work } from '../../shared/base/work';
import { readingProgress, type ByteSource, type Format } from '../../shared/input/formats/format';
import { LIMITS } from '../../shared/input/limits';
import type { TableBuilder } from '../../shared/input/formats/table-builder';
import { AvroCursor, EndsEarly } from './avro-cursor';
import { avroType, type AvroType } from './avro-values';
import { libraries } from './libraries';
import { unzstd } from './zstd';

const MAGIC = 'Obj\u0001';
const SYNC_BYTES = 16;
const ROWS_PER_PAUSE = 2048;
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
  // Three bytes stand for at most 64.
  if (size > block.length * 22) throw new Error('the block cannot hold its size');
  const bytes = new Uint8Array(size);
  snappyUncompress(block.subarray(0, -4), bytes);
  if (crc32(bytes) !== block.readUInt32BE(block.length - 4)) throw new Error('the checksum differs');
  return bytes;
}

interface Header {
  type: AvroType;
  unpack: (block: Buffer) => Uint8Array;
  /** The bytes that follow each block. */
  sync: Buffer;
  end: number;
}

/** Avro's object container file. */
export const avro: Format = {
  fits: ({ start }) => start.startsWith(MAGIC),

  *read(source, builder): Work<void> {
    builder.begin(source, 'Avro', 'row');
    let number = 0;
    try {
      const header = readHeader(source, builder);
      for (const path of header.type.instants) builder.instants.add(path.join('.'));
      for (let at = header.end; at < source.size;) {
        const { count, bytes, end } = readBlock(source, at, header);
        const from = new AvroCursor(bytes);
        for (let i = 0; i < count; i++) {
          if (i % ROWS_PER_PAUSE === 0)
            yield readingProgress(source, (at + ((end - at) * i) / count) / source.size);
          const row = header.type.read(from);
          if (!isRow(row))
            throw builder.refusal(
              `Row ${formatNumber(number + 1)} of this Avro file is not a record, so it has no fields to read.`,
            );
          builder.addRecord(row, ++number);
        }
        if (from.at !== bytes.length) throw new Error('bytes are left over');
        at = end;
      }
    } catch (error) {
      if (error instanceof BadInput) throw error;
      const fault = error instanceof CutShort ? 'cut short' : 'damaged';
      const where = number > 0 ? ` after row ${formatNumber(number)}` : '';
      throw builder.refusal(`This Avro file is ${fault}${where}. Copy or download it again.`);
    }
  },
};

class CutShort extends Error {}

/** Reads from at most `length` bytes of the file, so that running out of them at its end means that it is cut short. */
function readAt<Result>(
  source: ByteSource,
  at: number,
  length: number,
  read: (from: AvroCursor) => Result,
): Result {
  try {
    return read(new AvroCursor(source.slice(at, at + length)));
  } catch (error) {
    throw error instanceof EndsEarly && at + length >= source.size ? new CutShort() : error;
  }
}

function readHeader(source: ByteSource, builder: TableBuilder): Header {
  const meta = new Map<string, string>();
  const { sync, end } = readAt(source, 0, LIMITS.rowBytes, (from) => {
    if (from.bytes(MAGIC.length).toString() !== MAGIC)
      throw builder.refusal('This is not an Avro container file.');
    from.items(() => meta.set(from.string(), from.string()));
    return { sync: Buffer.from(from.bytes(SYNC_BYTES)), end: from.at };
  });
  const codec = meta.get('avro.codec') ?? 'null';
  const unpack = CODECS.get(codec);
  if (!unpack) {
    throw builder.refusal(
      `This Avro file is compressed with ${quote(codec)}, which cannot be read. Save it with deflate, snappy or zstandard.`,
    );
  }
  return { type: avroType(JSON.parse(meta.get('avro.schema')!)), unpack, sync, end };
}

function readBlock(
  source: ByteSource,
  at: number,
  { unpack, sync }: Header,
): { count: number; bytes: Uint8Array; end: number } {
  const [count, size, start] = readAt(
    source,
    at,
    20,
    (from) => [from.int(), from.int(), at + from.at] as const,
  );
  if (count < 0 || size < 0) throw new Error('a length is negative');
  const end = start + size + SYNC_BYTES;
  if (end > source.size) throw new CutShort();
  const block = new AvroCursor(source.slice(start, end));
  const packed = block.bytes(size);
  if (!block.bytes(SYNC_BYTES).equals(sync)) throw new Error('the block does not end where it should');
  return { count, bytes: unpack(packed), end };
}
