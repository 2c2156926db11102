import type { GraphNode } from '../schema/graph';
import { NO_RECORD } from './records';
import type { Run } from './run';
import type { WatermarkLog, WatermarkState } from './watermark-log';

/** The watermarks that a node takes the minimum of: its partitions' if it makes its own, else its inputs'. */
export function lanesOf(run: Run, node: GraphNode): WatermarkLog[] {
  if (node.type.name === 'watermark') return run.logs[node.index]!.partitions;
  return node.inputs.map((edge) => run.logs[edge.from.index]!.watermark);
}

/** The lane that decides: the lowest active one or, when all are idle, the highest. -1 if there is none. */
export function holderAmong(lanes: readonly WatermarkState[]): number {
  const allIdle = lanes.every((lane) => lane.idle);
  let holder = -1;
  for (const [index, { value, idle }] of lanes.entries()) {
    if (idle && !allIdle) continue;
    if (holder < 0 || (allIdle ? value > lanes[holder]!.value : value < lanes[holder]!.value)) holder = index;
  }
  return holder;
}

export interface WatermarkOrigin {
  /** The watermark node that made it, or the source if there is none on the way. */
  node: GraphNode;
  /** An index into that node's `partitions`; -1 for a perfect or scripted watermark, or none. */
  partition: number;
  /** The record that put that partition's watermark where it was. */
  cause: number;
}

/** Follows a node's watermark upstream, to the partition that held it at a frame. */
export function holderOf(run: Run, node: GraphNode, frame: number): WatermarkOrigin {
  for (;;) {
    const lanes = lanesOf(run, node).map((lane) => lane.at(frame));
    const holder = holderAmong(lanes);
    if (holder < 0 || node.type.name === 'watermark') {
      return { node, partition: holder, cause: lanes[holder]?.cause ?? NO_RECORD };
    }
    node = node.inputs[holder]!.from;
  }
}

/** What moved a node's watermark to where it stands at a frame, and the frame in which it did. */
export function moverOf(run: Run, node: GraphNode, frame: number): WatermarkOrigin & { frame: number } {
  const log = run.logs[node.index]!.watermark;
  let index = log.frame.countUpTo(frame) - 1;
  while (index > 0 && log.value.at(index - 1) === log.value.at(index)) index--;
  const moved = index < 0 ? 0 : log.frame.at(index);
  return { ...holderOf(run, node, moved), frame: moved };
}
