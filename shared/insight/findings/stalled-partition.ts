import { roughDuration } from '../../base/duration';
import { capitalise, count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { combine } from '../../operator/combine';
import { canGoIdle, laneName, lanesInto, lastHeard, type Lane } from '../../query/lanes';
import { holdsWindows, isWatermarkDriven, type GraphNode } from '../../schema/graph';
import { endOfInput, lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';

export interface Stall {
  /** The furthest behind first. */
  lanes: Lane[];
  /** The windows that only these lanes hold back. */
  windows: number[];
  /** Where the watermark would be without them. */
  others: number;
}

/** The silent lanes that hold back a node's windows when the input ends. */
export function stallAt(run: Run, node: GraphNode): Stall | undefined {
  if (run.graph.run.engine !== 'flink' || !isWatermarkDriven(node)) return undefined;
  const all = lanesInto(run, node);
  if (all.length < 2) return undefined;
  const { frame, waiting } = endOfInput(run, node);
  if (waiting.length === 0) return undefined;

  const end = run.arrivals[1];
  const lanes = all.map((lane) => {
    // The drain has passed the lanes that lie upstream by the time that it reaches the node.
    const { value, idle } = lane.log.at(Math.min(frame, lastInputFrame(run)));
    return { ...lane, watermark: value, idle, heard: lastHeard(run, lane, Infinity)?.at ?? -Infinity };
  });
  // The lane heard last is what the silent ones are behind, even if another source went on for longer.
  const latest = lanes.reduce((at, lane) => Math.max(at, lane.heard), -Infinity);
  const isSilent = (lane: (typeof lanes)[number]): boolean =>
    !canGoIdle(lane) && lane.heard < latest && end - lane.heard > node.time.windows!.length;
  const others = combine(lanes.filter((lane) => !isSilent(lane) && lane.watermark > -Infinity));
  const silent = lanes.filter(isSilent).sort((a, b) => (a.watermark < b.watermark ? -1 : 1));

  const { due } = run.of(node).entries;
  const holds = (lane: (typeof lanes)[number], entry: number): boolean => lane.watermark < due.at(entry);
  const windows = waiting.filter((entry) => due.at(entry) <= others && silent[0] && holds(silent[0], entry));
  if (windows.length === 0) return undefined;
  return { lanes: silent.filter((lane) => holds(lane, windows.at(-1)!)), windows, others };
}

export const stalledPartition: Detector = (run) =>
  run.graph.nodes.filter(holdsWindows).flatMap((node) => {
    const stall = stallAt(run, node);
    if (!stall) return [];
    const naming = namingOf(run);
    const [first, ...rest] = stall.lanes.map((lane) => laneName(run, lane));
    const heard = lastHeard(run, stall.lanes[0]!, Infinity);
    const silence = heard
      ? `had no data for the last ${roughDuration(run.arrivals[1] - heard.at)}, since ${naming.record(heard.record)},`
      : 'never had data';
    const also = rest.length > 0 ? ` (with ${list(rest, 'and', 3)})` : '';
    return {
      code: 'stalled-partition',
      severity: 'warning',
      node: node.id,
      message: `${capitalise(first!)} ${silence} and cannot go idle, so it holds back${also} ${count(stall.windows.length, 'window')} at ${node.name} that the others, at ${naming.time(stall.others)}, have passed.`,
      frame: lastInputFrame(run),
      mark: { kind: 'entry', node: node.id, entry: stall.windows[0]! },
      amount: stall.windows.length,
    };
  });
