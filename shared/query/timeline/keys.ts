import { compareValues } from '../../base/values';
import type { GraphNode } from '../../schema/graph';
import { NO_KEY } from '../../trace/keys';
import type { NodeLog } from '../../trace/node-log';
import { NO_RECORD } from '../../trace/records';
import type { Run } from '../../trace/run';

const KEYS_OFFERED = 100;

/** The key of a record that a node took. A pane has lost its key, and is known by its window's. */
export function keyOfTaken(run: Run, log: NodeLog, index: number): number {
  const key = log.taken.key.at(index);
  const origin = key === NO_KEY ? run.records.origin(log.taken.record.at(index)) : NO_RECORD;
  if (origin === NO_RECORD || !run.records.pane(origin)) return key;
  const maker = run.logs[run.records.nodeOf(origin)]!;
  return maker.entries.key.at(maker.panes.entry.at(maker.paneIndex(origin)));
}

/** The keys at a node whose text holds `search`, in order of appearance. */
export function keysAt(run: Run, { node: id, search }: { node: string; search: string }): string[] {
  const log = run.logs[run.node(id)?.index ?? -1];
  const [seen, found] = [new Uint8Array(run.keys.count), [] as string[]];
  for (let index = 0; log && index < log.taken.key.length && found.length < KEYS_OFFERED; index++) {
    const key = keyOfTaken(run, log, index);
    if (key === NO_KEY || seen[key]) continue;
    seen[key] = 1;
    if (run.keys.text(key).toLowerCase().includes(search.toLowerCase())) found.push(run.keys.text(key));
  }
  return [...new Set(found)].sort(compareValues);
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
  const kept = new WeakMap<NodeLog, { key: string | undefined; result: Result }>();
  return (run, node, key) => {
    const log = run.logs[node.index]!;
    if (!kept.has(log) || kept.get(log)!.key !== key) kept.set(log, { key, result: compute(run, node, key) });
    return kept.get(log)!.result;
  };
}
