import { analyse } from 'chardet';
import { memo } from '../../base/memo';
import type { ByteSource } from './format';

const CHUNK_BYTES = 256 * 1024;
const BYTES_JUDGED = 20_000;

function isAscii(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let bits = 0;
  for (let at = 0; at + 4 <= bytes.length; at += 4) bits |= view.getInt32(at);
  return bytes.length % 4 === 0 && (bits & 0x80808080) === 0;
}

/** The run of bytes beyond ASCII that a file has most often, which a stray byte is not. */
function commonestAccent(source: ByteSource): number[] {
  const counts = new Map<string, number>();
  let [run, seen] = ['', 0];
  for (let at = 0; at <= source.size + CHUNK_BYTES && seen < BYTES_JUDGED; at += CHUNK_BYTES) {
    const chunk = at < source.size ? source.slice(at, at + CHUNK_BYTES) : Uint8Array.of(0);
    if (!run && isAscii(chunk)) continue;
    for (let i = 0; i < chunk.length; i++) {
      if (chunk[i]! > 0x7f) {
        run += String.fromCharCode(chunk[i]!);
        seen++;
      } else if (run) {
        counts.set(run, (counts.get(run) ?? 0) + 1);
        run = '';
      }
    }
  }
  const [commonest = ''] = [...counts].toSorted(([a, m], [b, n]) => n - m || b.length - a.length)[0] ?? [];
  return Array.from(commonest, (character) => character.charCodeAt(0));
}

/**
 * The Unicode encoding of a whole file, if it has one. The library is too slow for every byte, so it gets the
 * start, whose mark or zeros show UTF-16, and one accent. Its guesses among the old code pages are poor on data.
 */
export const unicodeOf = memo((source: ByteSource): string | undefined => {
  const start = source.slice(0, 32).map((byte, at) => (at < 2 && byte >= 0xfe ? byte : byte & 0x7f));
  return analyse(Uint8Array.from([...start, ...commonestAccent(source), 0x20]))
    .find(({ name, confidence }) => name === 'UTF-8' || (name.startsWith('UTF-16') && confidence === 100))
    ?.name.toLowerCase();
});
