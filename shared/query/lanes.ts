import { memo } from '../base/memo';
import { firstIndex } from '../base/search';
import { namingOf } from '../explanation/naming';
import type { Events } from '../input/events';
import { isBounded, type WatermarkNode } from '../nodes/watermark/type';
import { makesWatermarks, type GraphNode } from '../schema/graph';
import type { Watermarks } from '../trace/logs/watermarks';
import type { Run } from '../trace/reader/run';

/** Where a node's event time comes from: the nearest watermark node on each path to it, or that path's source. */
export function clocksOf(node: GraphNode): GraphNode[] {
  const reached = new Set(node.inputs.map((edge) => edge.from));
  const isClock = (each: GraphNode): boolean => makesWatermarks(each) || each.inputs.length === 0;
  for (const each of reached) if (!isClock(each)) for (const edge of each.inputs) reached.add(edge.from);
  return [...reached].filter(isClock);
}

/** The watermark nodes whose delay decides what is late at a node. */
export function boundedClocksOf(node: GraphNode): WatermarkNode[] {
  return clocksOf(node).filter(isBounded);
}

/** One of the watermarks that a node's own is the minimum of: a partition, or a whole input. */
export interface Lane {
  /** The watermark node that makes it, or a source that has none. */
  node: GraphNode;
  /** An index into that node's `partitions`; -1 if it keeps none. */
  partition: number;
  log: Watermarks;
}

export function lanesInto(run: Run, node: GraphNode): Lane[] {
  return clocksOf(node).flatMap((clock): Lane[] => {
    const { partitions, watermark: whole } = run.of(clock);
    return partitions.length > 0
      ? partitions.map((log, partition) => ({ node: clock, partition, log }))
      : [{ node: clock, partition: -1, log: whole }];
  });
}

/** `partition 1`, `partition 1 of orders`, `input orders` or `the stream`, as much as tells it from the others. */
export function laneName(run: Run, { node, partition }: Pick<Lane, 'node' | 'partition'>): string {
  const feeder = node.inputs[0]?.from ?? node;
  const several = run.sources.size > 1;
  if (partition < 0 || run.of(node).partitions.length < 2)
    return several ? `input ${feeder.name}` : 'the stream';
  return `${namingOf(run).partition(node, partition)}${several ? ` of ${feeder.name}` : ''}`;
}

export function canGoIdle({ node }: Pick<Lane, 'node'>): boolean {
  return isBounded(node) && node.settings.idleAfter !== undefined;
}

/** Each partition's table rows, by arrival. */
const rowsByPartition = memo(({ order, partitionOf, partitions }: Events): Uint32Array[] => {
  const sizes = new Uint32Array(partitions.length);
  for (let i = 0; i < order.length; i++) sizes[partitionOf[order[i]!]!]!++;
  const rows = Array.from(sizes, (size) => new Uint32Array(size));
  for (let i = order.length - 1; i >= 0; i--) {
    const partition = partitionOf[order[i]!]!;
    rows[partition]![--sizes[partition]!] = order[i]!;
  }
  return rows;
});

/** The newest record in a lane by a processing time, and when it came; undefined if it has had none. */
export function lastHeard(
  run: Run,
  { node, partition }: Pick<Lane, 'node' | 'partition'>,
  time: number,
): { record: number; at: number } | undefined {
  const { partitions, received } = run.of(node);
  if (partition < 0 || partitions.length < 2) {
    const index = received.frame.countUpTo(run.frames.upTo(time)) - 1;
    if (index < 0) return undefined;
    return { record: received.record.at(index), at: run.frames.at.at(received.frame.at(index)) };
  }
  const { events, first } = run.records.sourceAt(node.inputs[0]!.from);
  const rows = rowsByPartition(events)[partition]!;
  const row = rows[firstIndex(0, rows.length, (index) => events.arrivalTimes[rows[index]!]! > time) - 1];
  return row === undefined ? undefined : { record: first + row, at: events.arrivalTimes[row]! };
}
