import { memo } from '../base/memo';
import { assignerFor } from '../nodes/window/assigners';
import { window } from '../nodes/window/type';
import { isA, type GraphNode } from '../schema/graph';
import type { Mark } from '../trace/mark';
import type { NodeLog } from '../trace/node-log';
import type { Run } from '../trace/run';

/** For an event time, the lowest watermark at which a node drops a record of that time. */
export const limitAt = memo((node: GraphNode): ((time: number) => number) => {
  if (!isA(node, window)) return node.type.name === 'join' ? (time) => time + 1 : (time) => time;
  const assign = assignerFor(node.settings.window);
  return (time) => (assign(time)[0]?.end ?? time + 1) - 1 + node.settings.allowedLateness;
});

const dropsIn = memo((log: NodeLog, run: Run): number[] => log.droppedAt(run.frames.last));

/** The indexes into a node's `taken` of the drops that no crash rolled back. */
export function dropsOf(run: Run, node: GraphNode): readonly number[] {
  return dropsIn(run.logs[node.index]!, run);
}

/** How much further behind the watermark would have had to be for a node to take a record that it dropped. */
export function shortfallOf(run: Run, node: GraphNode, taken: number): number {
  const log = run.logs[node.index]!;
  const limit = limitAt(node)(run.records.time(log.taken.record.at(taken)));
  return log.watermark.at(log.taken.frame.at(taken)).value - limit + 1;
}

export function takenMark(run: Run, node: GraphNode, taken: number): Mark & { kind: 'record' } {
  const { record, frame } = run.logs[node.index]!.taken;
  return { kind: 'record', node: node.id, record: record.at(taken), frame: frame.at(taken) };
}

/** What the engine calls the clock that makes records late. */
export function clockName(run: Run): string {
  return run.graph.run.engine === 'kafka-streams' ? 'stream time less grace' : 'the watermark';
}
