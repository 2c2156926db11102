import { memo } from '../../base/memo';
import { hashedTypeAt, keyGroupOf } from '../../engine/key-groups';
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

const groupsByType = memo((_run: Run) => new Map<string, Uint8Array>());

/** The key group of each key that a node has. */
export function keyGroupsOf(run: Run, node?: GraphNode): Uint8Array {
  const { keys } = run;
  const type = node && hashedTypeAt(node);
  const [known, id] = [groupsByType(run), type ? String(node.index) : ''];
  if (!known.has(id)) {
    // The keys of other nodes may be of other types.
    const load = type && loadByKey(run, node);
    const groupOf = (_: unknown, key: number): number =>
      load?.[key] === 0 ? 0 : keyGroupOf(keys.valuesOf(key), type);
    known.set(id, Uint8Array.from({ length: keys.count }, groupOf));
  }
  return known.get(id)!;
}

export function indexOfLargest(values: ArrayLike<number>): number {
  let largest = 0;
  for (let index = 1; index < values.length; index++) if (values[index]! > values[largest]!) largest = index;
  return largest;
}
