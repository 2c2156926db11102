import { memo } from '../base/memo';
import { firstIndex } from '../base/search';
import { namingOf } from '../explanation/naming';
import type { Events } from '../input/events';
import { isBounded, type WatermarkNode } from '../nodes/watermark/type';
import { downstreamOf, makesWatermarks, upstreamOf, type GraphNode } from '../schema/graph';
import { ints, type Column } from '../trace/column';
import type { LaneLayout } from '../trace/lane-layout';
import type { Watermarks } from '../trace/logs/watermarks';
import type { NodeReader } from '../trace/reader/node-reader';
import type { SourceRecords } from '../trace/records';
import type { Run } from '../trace/reader/run';
import { layoutOf } from '../trace/reader/watermarks';

/** Where a node's event time comes from: the nearest watermark node on each path to it, or that path's source. */
export function clocksOf(node: GraphNode): GraphNode[] {
  const reached = new Set(node.inputs.map((edge) => edge.from));
  const isClock = (each: GraphNode): boolean => makesWatermarks(each) || each.inputs.length === 0;
  for (const each of reached) if (!isClock(each)) for (const edge of each.inputs) reached.add(edge.from);
  return [...reached].filter((each) => isClock(each) && !each.stream.isStatic);
}

/** The watermark nodes whose delay decides what is late at a node. */
export function boundedClocksOf(node: GraphNode): WatermarkNode[] {
  return clocksOf(node).filter(isBounded);
}

/** One of the watermarks that a node's own is the minimum of: a partition, a source subtask, or a whole input. */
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

type LaneId = Pick<Lane, 'node' | 'partition'>;

/** Whether it is a source subtask that has no partition. */
export function hasNoPartition(run: Run, { node, partition }: LaneId): boolean {
  return layoutOf(run, node).lanes[partition]?.empty ?? false;
}

/** `partition 1`, `subtask 1 of orders`, `input orders` or `the stream`, as much as tells it from the others. */
export function bareLaneName(run: Run, { node, partition }: LaneId): string {
  const feeder = node.inputs[0]?.from ?? node;
  const several = run.sources.size > 1;
  if (partition < 0 || layoutOf(run, node).lanes.length < 2)
    return several ? `input ${feeder.name}` : 'the stream';
  return `${namingOf(run).lane(node, partition)}${several ? ` of ${feeder.name}` : ''}`;
}

/** The same, for a sentence that does not itself say that a subtask is empty. */
export function laneName(run: Run, lane: LaneId): string {
  return `${bareLaneName(run, lane)}${hasNoPartition(run, lane) ? ' (which has no partition)' : ''}`;
}

/** Whether a lane that is left out as idle has had rows since. It counts at the next tick, or once it has caught up. */
export function isReturning(log: Watermarks, frame: number): boolean {
  const { idle, since } = log.at(frame);
  return idle && log.at(since - 1).idle;
}

/** Infinity for one that cannot go idle. */
export function idleAfterOf({ node }: Pick<Lane, 'node'>): number {
  return (isBounded(node) ? node.settings.idleAfter : undefined) ?? Infinity;
}

export const canGoIdle = (lane: Pick<Lane, 'node'>): boolean => idleAfterOf(lane) < Infinity;

/** ` that got past F` where a node before the watermark can take rows out, since the source may have read some. */
export function pastSieve({ node }: Pick<Lane, 'node'>): string {
  const sieve = upstreamOf(node).find(({ type }) => type.passes === 'some');
  return sieve ? ` that got past ${sieve.name}` : '';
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

/** Each lane's receptions at a watermark node. */
const receptionsByLane = memo(({ received }: NodeReader, layout: LaneLayout): Column[] => {
  const lanes = layout.lanes.map(() => ints());
  received.record.view().forEach((record, index) => lanes[layout.laneOf(record)]!.push(index));
  return lanes;
});

/** A lane's records in order, and when each came. */
export interface Traffic {
  length: number;
  record(index: number): number;
  at(index: number): number;
}

export function trafficOf(run: Run, { node, partition }: LaneId): Traffic {
  const layout = layoutOf(run, node);
  const several = partition >= 0 && layout.lanes.length > 1;
  if (several && layout.byPartition) {
    const { events, first } = layout.byPartition;
    const rows = rowsByPartition(events)[partition] ?? new Uint32Array();
    return {
      length: rows.length,
      record: (index) => first + rows[index]!,
      at: (index) => events.arrivalTimes[rows[index]!]!,
    };
  }
  const { received } = run.of(node);
  const own = several ? receptionsByLane(run.of(node), layout)[partition]! : undefined;
  return {
    length: (own ?? received).length,
    record: (index) => received.record.at(own?.at(index) ?? index),
    at: (index) => run.frames.at.at(received.frame.at(own?.at(index) ?? index)),
  };
}

interface Heard {
  record: number;
  at: number;
}

/** A partition's newest row, if it is among the source's last few by a time. That saves sorting all rows by partition. */
function recentlyIn({ events, first }: SourceRecords, partition: number, time: number): Heard | undefined {
  const { order, arrivalTimes, partitionOf } = events;
  const end = firstIndex(0, order.length, (position) => arrivalTimes[order[position]!]! > time);
  const row = order.subarray(Math.max(0, end - 256), end).findLast((each) => partitionOf[each] === partition);
  return row === undefined ? undefined : { record: first + row, at: arrivalTimes[row]! };
}

/** Whether a few looks show that a partition is never silent for longer than `reach`. False says nothing. */
export function isSurelyBusy(run: Run, { node, partition }: LaneId, reach: number): boolean {
  const { lanes, byPartition } = layoutOf(run, node);
  const [[first, last], step] = [run.arrivals, reach / 2];
  if (!byPartition || lanes.length < 2 || !((last - first) / step < byPartition.events.order.length / 100))
    return false;
  for (let time = last; time - step > first; time -= step)
    if (!((recentlyIn(byPartition, partition, time)?.at ?? -Infinity) >= time - step)) return false;
  return true;
}

/** The newest record in a lane by a processing time, and when it came; undefined if it has had none. */
export function lastHeard(run: Run, lane: LaneId, time: number): Heard | undefined {
  const { lanes, byPartition } = layoutOf(run, lane.node);
  const recent = byPartition && lanes.length > 1 && recentlyIn(byPartition, lane.partition, time);
  if (recent) return recent;
  const traffic = trafficOf(run, lane);
  const last = firstIndex(0, traffic.length, (index) => traffic.at(index) > time) - 1;
  return last < 0 ? undefined : { record: traffic.record(last), at: traffic.at(last) };
}

/** Whether a node is part of a job on tables that has no watermark, and needs none here. */
export const goesWithoutWatermarks = memo((node: GraphNode): boolean => {
  if ([node, ...upstreamOf(node)].some(makesWatermarks)) return false;
  const onward = [node, ...downstreamOf(node)];
  return (
    isClockless(node) ||
    (onward.some(isClockless) && onward.every((each) => !each.time.domain && !makesWatermarks(each)))
  );
});

/** Whether it works on a table, to which no row is early or late. */
export function isClockless({ stream, time }: GraphNode): boolean {
  return (
    time.domain === undefined &&
    !stream.windowFields &&
    (stream.changesFrom !== undefined || stream.timeless || stream.isStatic === true)
  );
}
