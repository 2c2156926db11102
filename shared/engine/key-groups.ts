import murmurhash from 'murmurhash';
import { memo } from '../base/memo';
import { asText, type Value } from '../base/values';
import { sameType, STRING } from '../expression/sql/types';
import type { FieldType } from '../schema/field-type';
import { keyedBy, sourcesOf, type GraphNode } from '../schema/graph';
import { KEY_GROUPS } from '../schema/run-settings';
import { binaryHash, isHashable } from './binary-key';

function javaHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** A key as the engines are given it: the values of its fields, joined by `|`. */
export function keyString(values: readonly Value[]): string {
  return values.map(asText).join('|');
}

const readsTables = (node: GraphNode): boolean =>
  sourcesOf(node).some(({ settings }) => settings.columns !== undefined);

/**
 * The type that Flink SQL hashes a keyed node's key as. Undefined outside SQL, and where that is not known:
 * its planner may reorder several fields, and casts the sides of a join to one type.
 */
export const hashedTypeAt = memo((node: GraphNode): FieldType | undefined => {
  if (node.key?.length !== 1 || !readsTables(node)) return undefined;
  const types = node.inputs.map((_, input) => {
    const { stream } = keyedBy(node, input);
    const type = stream.types.get(stream.key![0]!);
    return type?.kind === 'STRING' ? STRING : type;
  });
  return types[0] && isHashable(types[0]) && types.every((type) => sameType(type, types[0]))
    ? types[0]
    : undefined;
});

/** Whether a node's keys are in the key groups that real Flink would put them in, and not just in some. */
export function knowsKeyGroups(node: GraphNode): boolean {
  return !readsTables(node) || hashedTypeAt(node) !== undefined;
}

/** Flink's key group: MurmurHash3 of the key's hash code, low byte first. With no `sqlType` the key is a Java string. */
export function keyGroupOf(values: readonly Value[], sqlType?: FieldType): number {
  const code = sqlType ? binaryHash(values[0]!, sqlType) : javaHash(keyString(values));
  const hash = murmurhash.v3(Uint8Array.of(code, code >> 8, code >> 16, code >> 24), 0) | 0;
  return Math.abs(hash) % KEY_GROUPS;
}

/** Each subtask owns a contiguous range of key groups. */
export function subtaskOf(keyGroup: number, parallelism: number): number {
  return Math.floor((keyGroup * parallelism) / KEY_GROUPS);
}
