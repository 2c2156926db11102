import { memo } from '../../base/memo';
import { compareValues } from '../../base/values';
import type { GraphNode } from '../../schema/graph';
import { NO_KEY } from '../../trace/keys';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';

const KEYS_OFFERED = 100;

/** The key of a record that a node took. A pane has lost its key, and is known by its window's. */
export function keyOfReceived(run: Run, log: NodeReader, index: number): number {
  const key = log.received.key.at(index);
  return key === NO_KEY ? (run.paneOf(log.received.record.at(index))?.entry.key ?? key) : key;
}

/** The keys at a node whose text holds `search`, in order of appearance. */
export function keysAt(run: Run, { node: id, search }: { node: string; search: string }): string[] {
  const node = run.node(id);
  const log = node && run.of(node);
  const [seen, found] = [new Uint8Array(run.keys.count), [] as string[]];
  for (let index = 0; log && index < log.received.key.length && found.length < KEYS_OFFERED; index++) {
    const key = keyOfReceived(run, log, index);
    if (key === NO_KEY || seen[key]) continue;
    seen[key] = 1;
    if (run.keys.text(key).toLowerCase().includes(search.toLowerCase())) found.push(run.keys.text(key));
  }
  return [...new Set(found)].sort(compareValues);
}

const hasKeys = memo((log: NodeReader, run: Run): boolean => {
  for (let index = 0; index < log.received.length; index++)
    if (keyOfReceived(run, log, index) !== NO_KEY) return true;
  return false;
});

/** The key that a node's rows are filtered by: none where they have no keys, as before a keyBy. */
export function filterAt(run: Run, node: GraphNode, key: string | undefined): string | undefined {
  return key !== undefined && hasKeys(run.of(node), run) ? key : undefined;
}

/** Whether a key is the one with that text; with no text, true of all. */
export function keyTest({ keys }: Run, text: string | undefined): (key: number) => boolean {
  if (text === undefined) return () => true;
  const verdicts = new Int8Array(keys.count);
  return (key) => key !== NO_KEY && (verdicts[key] ||= keys.text(key) === text ? 1 : -1) > 0;
}

/** Remembers what is computed for a node under the last filter by key that was asked for. */
export function perKey<Result>(
  compute: (run: Run, node: GraphNode, key: string | undefined) => Result,
): typeof compute {
  const kept = new WeakMap<NodeReader, { key: string | undefined; result: Result }>();
  return (run, node, key) => {
    const log = run.of(node);
    if (!kept.has(log) || kept.get(log)!.key !== key) kept.set(log, { key, result: compute(run, node, key) });
    return kept.get(log)!.result;
  };
}
