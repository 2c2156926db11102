import { memo } from '../base/memo';
import { firstIndex } from '../base/search';
import type { windowSettings } from '../nodes/window/settings';
import { window } from '../nodes/window/type';
import { isA, type GraphNode } from '../schema/graph';
import { Closing } from '../trace/entries';
import type { NodeLog } from '../trace/node-log';
import type { Run } from '../trace/run';

export type WindowNode = GraphNode & GraphNode<typeof windowSettings>;

export function windowNodes(run: Run): WindowNode[] {
  return run.graph.nodes.filter((node) => isA(node, window));
}

/** Whether the watermark is what fires a node's windows. */
export function isWatermarkDriven({ settings }: WindowNode): boolean {
  return settings.time === 'event' && settings.window.kind !== 'global';
}

/** A window's size, or a session's gap. */
export function lengthOf({ settings: { window: shape } }: WindowNode): number {
  return shape.kind === 'global' ? Infinity : shape.kind === 'session' ? shape.gap : shape.size;
}

/** The frame in which the drain's watermark reached a node; undefined if it never did. */
export function drainFrame({ watermark: { frame, value } }: NodeLog): number | undefined {
  let index = frame.length;
  while (index > 0 && value.at(index - 1) === Infinity) index--;
  return index < frame.length ? frame.at(index) : undefined;
}

/** How a node stood when its input had ended, before any drain. */
export interface Ending {
  frame: number;
  watermark: number;
  /** The windows that the watermark had not reached, or the rows that waited for it, earliest due first. */
  waiting: number[];
}

/** The watermark at which an entry gives its result; NaN for one that gives none, such as a table's version. */
export function dueAt(run: Run, node: GraphNode, entry: number): number {
  const { start, end, input } = run.logs[node.index]!.entries;
  if (isA(node, window)) return end.at(entry) - 1;
  const waits = node.type.name === 'trailing' || (node.type.name === 'enrich' && input.at(entry) === 0);
  return waits ? start.at(entry) : NaN;
}

const endingIn = memo((log: NodeLog, run: Run, node: GraphNode): Ending => {
  const drained = drainFrame(log);
  const frame = drained === undefined ? run.frames.last : drained - 1;
  const watermark = log.watermark.at(frame).value;
  const { opened, closed, closing, length } = log.entries;
  const waiting: number[] = [];
  for (let entry = 0; entry < length; entry++) {
    // Records that the drain itself shook loose upstream open windows in its own frame.
    const held = closed.at(entry) > frame && opened.at(entry) <= frame + 1;
    if (held && closing.at(entry) !== Closing.Merged && dueAt(run, node, entry) > watermark)
      waiting.push(entry);
  }
  waiting.sort((a, b) => dueAt(run, node, a) - dueAt(run, node, b));
  return { frame, watermark, waiting };
});

export function endingOf(run: Run, node: GraphNode): Ending {
  return endingIn(run.logs[node.index]!, run, node);
}

/** Those of an ending's waiting entries that a watermark would release. */
export function releasedBy(run: Run, node: GraphNode, watermark: number): number[] {
  const { waiting } = endingOf(run, node);
  return waiting.slice(
    0,
    firstIndex(0, waiting.length, (index) => dueAt(run, node, waiting[index]!) > watermark),
  );
}

/** The last frame of the input itself: where the cursor shows what was left waiting. */
export function lastInputFrame(run: Run): number {
  const drains = [...run.sources.keys()].flatMap((index) => drainFrame(run.logs[index]!) ?? []);
  return drains.length > 0 ? Math.max(0, Math.min(...drains) - 1) : run.frames.last;
}
