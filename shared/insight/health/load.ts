import { memo } from '../../base/memo';
import { keyGroupOf } from '../../engine/key-groups';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';

/** For each key, the records that a keyed node took in a range of frames. */
export function loadByKey(run: Run, node: GraphNode, fromFrame = 0, toFrame = run.frames.last): Int32Array {
  const { frame, key } = run.of(node).received;
  const keys = key.view();
  const load = new Int32Array(run.keys.count);
  for (let at = frame.countUpTo(fromFrame - 1), end = frame.countUpTo(toFrame); at < end; at++) {
    if (keys[at]! >= 0) load[keys[at]!]!++;
  }
  return load;
}

/** The key group of each key. */
export const keyGroupsOf = memo(({ keys }: Run): Uint8Array =>
  Uint8Array.from({ length: keys.count }, (_, key) => keyGroupOf(keys.valuesOf(key))),
);

export function indexOfLargest(values: ArrayLike<number>): number {
  let largest = 0;
  for (let index = 1; index < values.length; index++) if (values[index]! > values[largest]!) largest = index;
  return largest;
}
