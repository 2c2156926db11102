import { asText, type Value } from '../base/values';
import { KEY_GROUPS } from '../schema/run-settings';

function javaHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

const rotate = (bits: number, by: number): number => (bits << by) | (bits >>> (32 - by));

/** MurmurHash3 of one 32-bit word with seed 0, made non-negative as Flink does. */
function murmur(word: number): number {
  let hash = Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
  hash = (Math.imul(rotate(hash, 13), 5) + 0xe6546b64) ^ 4;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  hash ^= hash >>> 16;
  return hash === -(2 ** 31) ? 0 : Math.abs(hash);
}

/** Flink's key group for a key taken as a Java string: the values of its fields, joined by `|`. */
export function keyGroupOf(values: readonly Value[]): number {
  return murmur(javaHash(values.map(asText).join('|'))) % KEY_GROUPS;
}

/** Each subtask owns a contiguous range of key groups. */
export function subtaskOf(keyGroup: number, parallelism: number): number {
  return Math.floor((keyGroup * parallelism) / KEY_GROUPS);
}
