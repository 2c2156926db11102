import { MEGABYTE } from '../../shared/input/limits';
import { libraries } from './libraries';
import { fault } from './unpack-fault';

const MAGIC = 0xfd2fb528;
const BLOCK_BYTES = 128 * 1024;
/** fzstd misreads a match that lies farther back than this. */
const WINDOW_BYTES = 32 * MEGABYTE;

interface Frame {
  bytes: Buffer;
  /** Unpacked, if the writer knew it. */
  size: number | undefined;
  /** The most that its blocks can hold. */
  most: number;
  checksum: number | undefined;
}

const isSkippable = (magic: number): boolean => magic >>> 4 === 0x184d2a5;

export function isZstd(magic: number): boolean {
  return magic === MAGIC || isSkippable(magic);
}

/** fzstd allocates whatever a header says, and checks no checksum, so the headers are read here (RFC 8878). */
function* framesOf(bytes: Buffer): Generator<Frame> {
  let at = 0;
  const skip = (length: number): void => {
    at += length;
    if (at > bytes.length) throw fault('Z_BUF_ERROR');
  };
  const take = (length: number): number => {
    skip(length);
    return bytes.subarray(at - length, at).reduceRight((number, byte) => number * 256 + byte, 0);
  };
  while (at < bytes.length) {
    const start = at;
    const magic = take(4);
    if (isSkippable(magic)) {
      skip(take(4));
      continue;
    }
    if (magic !== MAGIC) throw new Error('not a frame');
    const flags = take(1);
    const window = flags & 32 ? undefined : take(1);
    if (take([0, 1, 2, 4][flags & 3]!) !== 0) throw fault('DICTIONARY');
    const sizeBytes = [window === undefined ? 1 : 0, 2, 4, 8][flags >> 6]!;
    const size = sizeBytes === 0 ? undefined : take(sizeBytes) + (sizeBytes === 2 ? 256 : 0);
    let most = 0;
    for (let last = 0; !last;) {
      const header = take(3);
      const kind = (header >> 1) & 3;
      last = header & 1;
      most += kind === 2 ? BLOCK_BYTES : header >> 3;
      skip(kind === 1 ? 1 : header >> 3);
    }
    const checksum = flags & 4 ? take(4) : undefined;
    if (size !== undefined && size > most) throw new Error('the blocks cannot hold the size');
    const reach = window === undefined ? Infinity : 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8);
    if (Math.min(reach, size ?? most) > WINDOW_BYTES) throw fault('WINDOW');
    yield { bytes: bytes.subarray(start, at), size, most, checksum };
  }
}

function unpackFrame({ bytes, size, most }: Frame, limit: number): Uint8Array {
  const { decompressZstd, ZstdStream } = libraries();
  if (size) {
    if (size > limit) throw fault('ERR_BUFFER_TOO_LARGE');
    return decompressZstd(bytes);
  }
  if (size === 0) return new Uint8Array(0);
  // fzstd moves the whole window after each block, so it gets none larger than the frame can fill.
  const frame = Buffer.from(bytes);
  frame[5] = Math.min(frame[5]!, Math.ceil(Math.log2(Math.max(most, BLOCK_BYTES)) - 10) << 3);
  const unpacked = Buffer.allocUnsafe(Math.min(most, limit));
  let length = 0;
  new ZstdStream((block) => {
    if (length + block.length > limit) throw fault('ERR_BUFFER_TOO_LARGE');
    unpacked.set(block, length);
    length += block.length;
  }).push(frame, true);
  return unpacked.subarray(0, length);
}

/** Like zlib's functions: it gives at most `limit` bytes, and an error may have a `Fault` as its code. */
export function unzstd(packed: Uint8Array, limit: number): Uint8Array {
  const parts: Uint8Array[] = [];
  let room = limit;
  for (const frame of framesOf(Buffer.from(packed.buffer, packed.byteOffset, packed.length))) {
    const part = unpackFrame(frame, room);
    if (frame.checksum !== undefined && frame.checksum !== Number(libraries().xxhash64(part) & 0xffffffffn)) {
      throw new Error('the checksum differs');
    }
    room -= part.length;
    parts.push(part);
  }
  return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
}
