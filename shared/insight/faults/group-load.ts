import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import { partitionOf } from '../../engine/kafka-streams/partitioner';
import type { GraphNode } from '../../schema/graph';
import { KEY_GROUPS } from '../../schema/run-settings';
import { ints } from '../../trace/column';
import { NO_KEY } from '../../trace/keys';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { keyGroupsOf } from '../health/load';

export interface Load {
  /** Taken since the job last started. */
  records: number;
  /** Windows or records in state. */
  entries: number;
  /** The key with the most of those records, and how many it had. */
  key: number;
  keyRecords: number;
}

/** The smallest sets of keys that an engine moves as one: Flink's key groups, or a repartition topic's partitions. */
function groupsOf(run: Run, node: GraphNode): { count: number; ofKey: ArrayLike<number> } {
  const { keys, graph } = run;
  if (graph.run.engine !== 'kafka-streams') return { count: KEY_GROUPS, ofKey: keyGroupsOf(run, node) };
  const count = graph.run.parallelism;
  return {
    count,
    ofKey: Uint8Array.from({ length: keys.count }, (_, key) => partitionOf(keys.valuesOf(key), count)),
  };
}

/** For each group: the frame of each record, with the attempt's busiest key by then, and when entries came and went. */
const indexOf = memo(({ node, received, entries }: NodeReader, run: Run) => {
  const { count, ofKey } = groupsOf(run, node);
  const groups = Array.from({ length: count }, () => ({
    frame: ints(),
    key: ints(),
    keyRecords: ints(),
    opened: ints(),
    closed: ints(),
  }));
  for (const { started, crashed } of run.attempts) {
    const load = new Int32Array(run.keys.count);
    const busiest = new Int32Array(count).fill(NO_KEY);
    for (
      let at = received.frame.countUpTo(started - 1), end = received.frame.countUpTo(crashed);
      at < end;
      at++
    ) {
      const key = received.key.at(at);
      if (key === NO_KEY) continue;
      const group = ofKey[key]!;
      if (++load[key]! > (load[busiest[group]!] ?? 0)) busiest[group] = key;
      groups[group]!.frame.push(received.frame.at(at));
      groups[group]!.key.push(busiest[group]!);
      groups[group]!.keyRecords.push(load[busiest[group]!]!);
    }
  }
  for (let entry = 0; entry < entries.length; entry++) {
    const group = groups[ofKey[entries.key.at(entry)]!];
    group?.opened.push(entries.opened.at(entry));
    group?.closed.push(entries.closed.at(entry));
  }
  return groups.map((group) => ({ ...group, closed: group.closed.view().sort() }));
});

/** A keyed node's load and state at a frame, by group. */
export function loadByGroup(run: Run, node: GraphNode, at: number): Load[] {
  const { started } = run.attemptAt(at);
  return indexOf(run.of(node), run).map(({ frame, key, keyRecords, opened, closed }) => {
    const upTo = frame.countUpTo(at);
    const records = upTo - frame.countUpTo(started - 1);
    return {
      records,
      entries: opened.countUpTo(at) - firstIndex(0, closed.length, (index) => closed[index]! > at),
      key: records > 0 ? key.at(upTo - 1) : NO_KEY,
      keyRecords: records > 0 ? keyRecords.at(upTo - 1) : 0,
    };
  });
}

export function sumOf(loads: readonly Load[]): Load {
  const none: Load = { records: 0, entries: 0, key: NO_KEY, keyRecords: 0 };
  return loads.reduce((sum, load) => {
    const { key, keyRecords } = load.keyRecords > sum.keyRecords ? load : sum;
    return { records: sum.records + load.records, entries: sum.entries + load.entries, key, keyRecords };
  }, none);
}
