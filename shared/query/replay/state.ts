import { roughDuration } from '../../base/duration';
import { memo } from '../../base/memo';
import type { Tone } from '../../base/sentence';
import { count, formatNumber } from '../../base/words';
import { keyGroupOf, subtaskOf } from '../../engine/key-groups';
import { formatValue, namingOf } from '../../explanation/naming';
import { keptFor } from '../../nodes/window/settings';
import { window } from '../../nodes/window/type';
import { Aggregator } from '../../operator/aggregator';
import { isA, type GraphNode } from '../../schema/graph';
import { ints, type Column } from '../../trace/column';
import { NO_KEY } from '../../trace/keys';
import type { Mark } from '../../trace/mark';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import { holderAmong, lanesOf } from '../../trace/watermarks';

export interface StateRow {
  cells: string[];
  tone?: Tone;
  mark?: Mark;
}

/** What a node holds at a frame, as a table of which one page is filled in. */
export interface NodeState {
  /** Such as "3 windows". */
  title: string;
  columns: string[];
  total: number;
  offset: number;
  rows: StateRow[];
}

export interface StateRequest {
  node: string;
  frame: number;
  /** To read a checkpoint: the frame in which each subtask took its snapshot. */
  snapshots?: number[];
  offset: number;
  limit: number;
}

interface Listing {
  title: string;
  columns: string[];
  total: number;
  row(index: number): StateRow;
}

/** Undefined for a node that holds nothing. */
export function stateOf(
  run: Run,
  { node: id, frame, snapshots, offset, limit }: StateRequest,
): NodeState | undefined {
  const node = run.node(id);
  const listing = node && listingOf(run, node, Math.min(frame, run.frames.last), snapshots);
  if (!listing) return undefined;
  const { title, columns, total } = listing;
  const rows = Array.from({ length: Math.max(0, Math.min(limit, total - offset)) }, (_, index) =>
    listing.row(offset + index),
  );
  return { title, columns, total, offset, rows };
}

function listingOf(run: Run, node: GraphNode, frame: number, frames = [frame]): Listing | undefined {
  if (node.type.inputs === 'none') return offsets(run, node, frame);
  if (node.type.group === 'Stateful')
    return isA(node, window) ? windows(run, node, frames) : keptRecords(run, node, frames);
  return node.type.name === 'watermark' || node.inputs.length > 1 ? lanes(run, node, frame) : undefined;
}

/** For each partition: the frames of its reads, and the offset after each. A reread goes back. */
const readsByPartition = memo(({ taken }: NodeLog, run: Run, node: GraphNode) => {
  const { first, events } = run.records.sources.find((source) => source.node === node.index)!;
  const partitions = events.partitions.map((): { frame: Column; offset: Column; rows: number } => ({
    frame: ints(),
    offset: ints(),
    rows: 0,
  }));
  const offsetOf = new Int32Array(events.table.length);
  for (const row of events.order) offsetOf[row] = ++partitions[events.partitionOf[row]!]!.rows;
  taken.record.view().forEach((record, index) => {
    const partition = partitions[events.partitionOf[record - first]!]!;
    partition.frame.push(taken.frame.at(index));
    partition.offset.push(offsetOf[record - first]!);
  });
  return partitions;
});

/** How many rows of each of a source's partitions lie behind its reading position at a frame. */
export function offsetsAt(run: Run, source: GraphNode, frame: number): number[] {
  const { started, restored } = run.attemptAt(frame);
  const checkpoint = run.checkpoints[restored];
  const rewound = started > 0 && checkpoint ? offsetsAt(run, source, checkpoint.started) : [];
  return readsByPartition(run.logs[source.index]!, run, source).map((reads, partition) => {
    const last = reads.frame.countUpTo(frame) - 1;
    return last >= 0 && reads.frame.at(last) >= started ? reads.offset.at(last) : (rewound[partition] ?? 0);
  });
}

function offsets(run: Run, node: GraphNode, frame: number): Listing {
  const { partitions } = run.sources.get(node.index)!;
  const reads = readsByPartition(run.logs[node.index]!, run, node);
  const at = offsetsAt(run, node, frame);
  return {
    title: `Offsets in ${count(partitions.length, 'partition')}`,
    columns: ['Partition', 'Offset', 'Rows'],
    total: partitions.length,
    row: (index) => ({
      cells: [partitions[index]!, formatNumber(at[index]!), formatNumber(reads[index]!.rows)],
    }),
  };
}

function lanes(run: Run, node: GraphNode, frame: number): Listing | undefined {
  const name = namingOf(run);
  const states = lanesOf(run, node).map((lane) => lane.at(frame));
  const holder = holderAmong(states);
  if (holder < 0) return undefined;
  const own = node.type.name === 'watermark';
  return {
    title: `Watermarks of ${count(states.length, own ? 'partition' : 'input')}`,
    columns: [own ? 'Partition' : 'Input', 'Watermark', 'Standing'],
    total: states.length,
    row(index) {
      const { value, idle } = states[index]!;
      const ahead = value - states[holder]!.value;
      const standing = idle
        ? 'idle'
        : !(ahead > 0)
          ? 'lowest'
          : Number.isFinite(ahead)
            ? `${roughDuration(ahead)} ahead`
            : 'ahead';
      const label = own
        ? name.partition(node, index).replace(/^partition /, '')
        : node.inputs[index]!.from.name;
      return { cells: [label, name.time(value), standing], tone: index === holder ? 'watermark' : undefined };
    },
  };
}

const aggregatorOf = memo((_log: NodeLog, run: Run, node: GraphNode): Aggregator | undefined =>
  isA(node, window)
    ? new Aggregator(node.settings.aggregates, run.records, node.id, node.inputs[0]!.stream.retracts)
    : undefined,
);

function ownerOf(run: Run, node: GraphNode, entry: number, subtasks: number): number {
  const key = run.logs[node.index]!.entries.key.at(entry);
  return subtasks === 1 ? 0 : subtaskOf(keyGroupOf(run.keys.valuesOf(key)), subtasks);
}

/** A node's entries, with each of its subtasks as of its own frame. One frame stands for them all. */
export function heldIn(run: Run, node: GraphNode, frames: readonly number[]): number[] {
  const { entries } = run.logs[node.index]!;
  if (frames.length === 1) return entries.heldAt(frames[0]!);
  return frames.flatMap((frame, subtask) =>
    entries.heldAt(frame).filter((entry) => ownerOf(run, node, entry, frames.length) === subtask),
  );
}

function windows(run: Run, node: GraphNode, frames: readonly number[]): Listing | undefined {
  if (!isA(node, window)) return undefined;
  const name = namingOf(run);
  const log = run.logs[node.index]!;
  const { entries, writes } = log;
  const held = heldIn(run, node, frames);
  return {
    title: count(held.length, 'window'),
    columns: [
      ...(node.key ? [node.key.join(', ')] : []),
      'Window',
      ...node.settings.aggregates.map((spec) => spec.as),
      'Timer',
    ],
    total: held.length,
    row(index) {
      const entry = held[index]!;
      const frame = frames[ownerOf(run, node, entry, frames.length)]!;
      const watermark = node.settings.time === 'event' ? log.watermark.at(frame).value : -Infinity;
      const [key, last] = [entries.key.at(entry), entries.end.at(entry) - 1];
      const values = aggregatorOf(log, run, node)!.over(
        writes.members(writes.asOf(entries.lastWrite.at(entry), frame)),
      );
      const passed = last <= watermark;
      const timer =
        last === Infinity
          ? 'at the drain'
          : passed
            ? `goes ${name.time(last + 1 + keptFor(node.settings))}`
            : `fires ${name.time(last + 1)}`;
      return {
        cells: [
          ...(key === NO_KEY ? [] : [run.keys.text(key)]),
          name.span(node, entry),
          ...values.map(formatValue),
          timer,
        ],
        tone: passed ? 'late' : undefined,
        mark: { kind: 'entry', node: node.id, entry },
      };
    },
  };
}

function keptRecords(run: Run, node: GraphNode, frames: readonly number[]): Listing {
  const name = namingOf(run);
  const { entries } = run.logs[node.index]!;
  const held = heldIn(run, node, frames);
  return {
    title: count(held.length, 'record'),
    columns: [node.key!.join(', '), 'Record', 'Event time', 'Kept until'],
    total: held.length,
    row(index) {
      const entry = held[index]!;
      const until = entries.end.at(entry);
      const forever = node.type.name === 'enrich' ? 'replaced' : 'forever';
      return {
        cells: [
          run.keys.text(entries.key.at(entry)),
          name.record(entries.record.at(entry)),
          name.time(entries.start.at(entry)),
          until === Infinity ? forever : name.time(until),
        ],
        mark: { kind: 'entry', node: node.id, entry },
      };
    },
  };
}
