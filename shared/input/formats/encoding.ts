import { analyse } from 'chardet';
import { memo } from '../../base/memo';
import { SCRATCH, type ByteSource } from './format';

const BYTES_JUDGED = 20_000;

function isAscii(bytes: Uint8Array): boolean {
  const { buffer, byteOffset } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const words = new Int32Array(buffer, byteOffset, (bytes.length >> 4) * 4);
  let bits = bytes.subarray(words.byteLength).reduce((all, byte) => all | byte, 0);
  for (let at = 0; at < words.length; at += 4)
    bits |= words[at]! | words[at + 1]! | words[at + 2]! | words[at + 3]!;
  return (bits & 0x80808080) === 0;
}

/** Of a file's runs of bytes beyond ASCII, the one of median length. A stray byte is too short to be that in UTF-8. */
function typicalAccent(source: ByteSource): number[] {
  const runs: number[][] = [[]];
  for (let at = 0, seen = 0; at < source.size && seen < BYTES_JUDGED; at += SCRATCH.length) {
    const chunk = source.slice(at, at + SCRATCH.length, SCRATCH);
    if (runs.at(-1)!.length === 0 && isAscii(chunk)) continue;
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i]!;
      if (byte > 0x7f) {
        runs.at(-1)!.push(byte);
        seen++;
      } else if (runs.at(-1)!.length > 0) runs.push([]);
    }
  }
  const sorted = runs.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
  return sorted[sorted.length >> 1] ?? [];
}

/**
 * The Unicode encoding of a whole file, if it has one. The library is too slow for every byte, so it gets the
 * start, whose mark or zeros show UTF-16, and one accent. Its guesses among the old code pages are poor on data.
 */
export const unicodeOf = memo((source: ByteSource): string | undefined => {
  const start = source.slice(0, 32).map((byte, at) => (at < 2 && byte >= 0xfe ? byte : byte & 0x7f));
  return analyse(Uint8Array.from([...start, ...typicalAccent(source), 0x20]))
    .find(({ name, confidence }) => name === 'UTF-8' || (name.startsWith('UTF-16') && confidence >= 50))
    ?.name.toLowerCase();
});
