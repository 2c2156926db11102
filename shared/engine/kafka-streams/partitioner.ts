import { asText, type Value } from '../../base/values';

const MIX = 0x5bd1e995;

function utf8(text: string): number[] {
  const escaped = encodeURIComponent(text.replace(/\p{Surrogate}/gu, '?')).match(/%..|./g) ?? [];
  return escaped.map((byte) => (byte.length === 1 ? byte.charCodeAt(0) : parseInt(byte.slice(1), 16)));
}

/** MurmurHash2 with Kafka's seed. */
function murmur2(bytes: readonly number[]): number {
  const wordAt = (at: number): number =>
    bytes.slice(at, at + 4).reduceRight((word, byte) => (word << 8) | byte, 0);
  const whole = bytes.length & ~3;
  let hash = 0x9747b28c ^ bytes.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(wordAt(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (whole < bytes.length) hash = Math.imul(hash ^ wordAt(whole), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return hash ^ (hash >>> 15);
}

/** Kafka's default partition for a key written as a string: the values of its fields, joined by `|`. */
export function partitionOf(values: readonly Value[], partitions: number): number {
  return (murmur2(utf8(values.map(asText).join('|'))) & 0x7fffffff) % partitions;
}
