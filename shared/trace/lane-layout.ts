import { memo } from '../base/memo';
import type { SourceSettings } from '../input/source-settings';
import { isStateful, upstreamOf, type GraphNode } from '../schema/graph';
import type { RecordReader, SourceRecords } from './records';

/**
 * How many subtasks run a node because its source has that many: rows stay on theirs until a key by.
 * Inputs of unequal numbers must be dealt out anew, and merge into one. `unstated` is for a source that gives none.
 */
export function sourceSubtasksAt(node: GraphNode, unstated = 1): number {
  const countAt = memo((each: GraphNode): number => {
    if (each.inputs.length === 0) return (each.settings as SourceSettings).parallelism ?? unstated;
    if (isStateful(each) || each.type.assigns === 'keys' || each.type.outputs === 'none') return 1;
    const counts = new Set(each.inputs.map(({ from }) => countAt(from)));
    return counts.size === 1 ? [...counts][0]! : 1;
  });
  return countAt(node);
}

/** What a watermark node keeps one watermark for: a partition, or all that a source subtask reads. */
export interface LaneSpec {
  subtask: number;
  /** Its name, if the lane is one partition. */
  partition?: string;
  /** Whether it is a subtask that has no partition. */
  empty: boolean;
}

export interface LaneLayout {
  lanes: readonly LaneSpec[];
  /** The source whose partitions are told apart. They are the first lanes, in their own order. */
  byPartition?: SourceRecords;
  laneOf(record: number): number;
}

export const ONE_LANE: LaneLayout = { lanes: [{ subtask: 0, empty: false }], laneOf: () => 0 };

/** The lanes of a bounded watermark node on Flink. `sources` must include those that feed it. */
export function layOutLanes(
  node: GraphNode,
  sources: readonly SourceRecords[],
  records: Pick<RecordReader, 'origin'>,
  subtasks = sourceSubtasksAt(node),
): LaneLayout {
  const upstream = upstreamOf(node).map(({ index }) => index);
  const feeding = sources.filter((source) => upstream.includes(source.node));
  const subtaskOf = (partition: number): number => partition % subtasks;
  const partitionOf = (record: number): number => {
    const row = records.origin(record);
    const { first, events } = feeding.find((each) => row >= each.first && row < endOf(each))!;
    return events.partitionOf[row - first]!;
  };
  const busy = Math.max(...feeding.map(({ events }) => events.partitions.length));
  const whole = Array.from({ length: subtasks }, (_, subtask) => ({ subtask, empty: subtask >= busy }));

  const straight = feeding.find((source) => source.node === node.inputs[0]!.from.index);
  if (!straight || !node.settings.perPartition)
    return subtasks === 1 ? ONE_LANE : { lanes: whole, laneOf: (record) => subtaskOf(partitionOf(record)) };
  const partitions = straight.events.partitions.map((partition, index) => ({
    subtask: subtaskOf(index),
    partition,
    empty: false,
  }));
  return { lanes: [...partitions, ...whole.slice(busy)], byPartition: straight, laneOf: partitionOf };
}

const endOf = ({ first, events }: SourceRecords): number => first + events.table.length;
