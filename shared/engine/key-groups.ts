import murmurhash from 'murmurhash';
import { asText, type Value } from '../base/values';
import { KEY_GROUPS } from '../schema/run-settings';

function javaHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** A key as the engines are given it: the values of its fields, joined by `|`. */
export function keyString(values: readonly Value[]): string {
  return values.map(asText).join('|');
}

/** Flink's key group for a key that is a Java string: MurmurHash3 of its hash code, low byte first. */
export function keyGroupOf(values: readonly Value[]): number {
  const code = javaHash(keyString(values));
  const hash = murmurhash.v3(Uint8Array.of(code, code >> 8, code >> 16, code >> 24), 0) | 0;
  return Math.abs(hash) % KEY_GROUPS;
}

/** Each subtask owns a contiguous range of key groups. */
export function subtaskOf(keyGroup: number, parallelism: number): number {
  return Math.floor((keyGroup * parallelism) / KEY_GROUPS);
}
