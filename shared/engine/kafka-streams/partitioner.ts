import murmurhash from 'murmurhash';
import type { Value } from '../../base/values';
import { keyString } from '../key-groups';

const KAFKA_SEED = 0x9747b28c;

/** Kafka's default partition for a key written as a string. */
export function partitionOf(values: readonly Value[], partitions: number): number {
  // Java writes half a surrogate pair as a question mark.
  const text = keyString(values).replace(/\p{Surrogate}/gu, '?');
  return (murmurhash.v2(text, KAFKA_SEED) & 0x7fffffff) % partitions;
}
