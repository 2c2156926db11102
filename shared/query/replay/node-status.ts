import { formatDuration } from '../../base/duration';
import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import { count, formatNumber } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { sink } from '../../nodes/sink/type';
import { keptFor } from '../../nodes/window/settings';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';
import { holderAmong, lanesOf } from '../../trace/watermarks';

export interface NodeStatus {
  /** Absent at a source, which has none. */
  watermark?: number;
  idle: boolean;
  /** Its numbers in a few words: two lines for a source, one for the others. */
  lines: string[];
  /** Records dropped as late, less those that a crash rolled back. */
  dropped: number;
  /** Windows or records in its state. */
  held: number;
  /** With several inputs: the id of the one that holds its watermark back. */
  heldBy?: string;
}

/** The frames in which a node first saw each key. */
const newKeyFrames = memo(({ taken }: NodeLog, run: Run): number[] => {
  const seen = new Uint8Array(run.keys.count);
  const frames: number[] = [];
  taken.key.view().forEach((key, index) => {
    if (seen[key] === 0) frames.push(taken.frame.at(index));
    seen[key] = 1;
  });
  return frames;
});

/** The frame in which each committed write was committed, in order. */
const commitFrames = memo(({ transactions }: NodeLog): Int32Array => {
  const committed = transactions.filter(({ outcome }) => outcome === 'committed');
  return Int32Array.from(committed.flatMap(({ writes, settled }) => writes.map(() => settled))).sort();
});

/** The crash that rolled back each drop, in order. */
const undoFrames = memo(({ drops }: NodeLog) => drops.undone.view().toSorted());

function countUpTo(frames: ArrayLike<number>, frame: number): number {
  return firstIndex(0, frames.length, (index) => frames[index]! > frame);
}

export function nodeStatus(run: Run, node: GraphNode, frame: number): NodeStatus {
  const log = run.logs[node.index]!;
  const { value, idle } = log.watermark.at(frame);
  const lanes = lanesOf(run, node).map((lane) => lane.at(frame));
  const holder = lanes.some((lane) => lane.idle || lane.value !== lanes[0]!.value) ? holderAmong(lanes) : -1;
  const heldBy = node.inputs.length > 1 && !idle ? node.inputs[holder]?.from : undefined;
  return {
    watermark: node.type.inputs === 'none' ? undefined : value,
    idle,
    lines: linesOf(run, node, frame, holder),
    dropped: log.drops.frame.countUpTo(frame) - countUpTo(undoFrames(log), frame),
    held: log.entries.countAt(frame),
    heldBy: heldBy?.id,
  };
}

function linesOf(run: Run, node: GraphNode, frame: number, holder: number): string[] {
  const log = run.logs[node.index]!;
  const taken = log.taken.frame.countUpTo(frame);
  const sent = log.sent.frame.countUpTo(frame);
  const held = formatNumber(log.entries.countAt(frame));
  if (isA(node, window)) {
    const lateness = keptFor(node.settings);
    return [`${held} held · ${lateness > 0 ? `${formatDuration(lateness)} lateness` : count(sent, 'pane')}`];
  }
  if (isA(node, sink)) {
    if (node.settings.delivery !== 'transactional')
      return [count(taken, node.settings.delivery === 'webhook' ? 'call' : 'write')];
    return [`${formatNumber(countUpTo(commitFrames(log), frame))} of ${formatNumber(taken)} committed`];
  }
  switch (node.type.name) {
    case 'source': {
      const { order, partitions } = run.sources.get(node.index)!;
      const reread = log.taken.frame.length > order.length;
      const read = reread
        ? `${count(taken, 'read')} of ${count(order.length, 'row')}`
        : `${formatNumber(taken)} of ${formatNumber(order.length)} read`;
      return [read, count(partitions.length, 'partition')];
    }
    case 'watermark':
      if (log.watermark.at(frame).idle) return ['Idle'];
      return [
        holder >= 0 && log.partitions.length > 1
          ? `Held by ${namingOf(run).partition(node, holder)}`
          : count(taken, 'record'),
      ];
    case 'keyBy':
      return [count(countUpTo(newKeyFrames(log, run), frame), 'key')];
    case 'filter':
      return [`${formatNumber(sent)} of ${formatNumber(taken)} passed`];
    case 'dedupe':
      return [`${formatNumber(sent)} of ${formatNumber(taken)} · ${held} held`];
    case 'union':
      return [holder >= 0 ? `Held by ${node.inputs[holder]!.from.name}` : count(taken, 'record')];
    case 'join':
      return [`${held} held · ${count(sent, 'pair')}`];
    default:
      return [
        node.type.group === 'Stateful' ? `${held} held · ${formatNumber(sent)} out` : count(taken, 'record'),
      ];
  }
}
