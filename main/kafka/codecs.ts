import { compressionsAlgorithms } from '@platformatic/kafka';
import { MEGABYTE } from '../../shared/input/limits';
import { unzstd } from '../input/zstd';

/** Java frames snappy: this, two version numbers, and then blocks that each follow their length. */
const XERIAL = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEAD = XERIAL.length + 8;

const LARGEST_BATCH = 256 * MEGABYTE;

const { snappy, zstd } = compressionsAlgorithms;
const snappyBlock = snappy.decompressSync.bind(snappy);

function unsnappy(bytes: Buffer): Buffer {
  if (!bytes.subarray(0, XERIAL.length).equals(XERIAL)) return snappyBlock(bytes);
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEAD; at < bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(snappyBlock(bytes.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}

/** The client fails on Java's snappy, and leaves zstd to Node, which has it only from 22.15. */
export function completeCodecs(): void {
  Object.assign(snappy, { decompressSync: unsnappy });
  Object.assign(zstd, { decompressSync: (bytes: Buffer) => Buffer.from(unzstd(bytes, LARGEST_BATCH)) });
}
