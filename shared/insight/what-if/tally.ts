import { memo } from '../../base/memo';
import { sampleOf } from '../../query/timeline/viewport';
import { holdsWindows, isStateful, type GraphNode } from '../../schema/graph';
import { NEVER } from '../../trace/frames';
import { endOfInput } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { peakStateOf } from '../health/peak-state';

/** The few numbers by which two versions of a pipeline are weighed. */
export interface Tally {
  /** Rows dropped as late. */
  late: number;
  /** On average, from a window's end until it fires, or a waiting row's time until it leaves. Null if nothing did. */
  latency: number | null;
  /** The most windows and kept records held at once. */
  peakState: number;
  /** Windows and rows that still waited for the watermark when the input ended. */
  open: number;
}

export const statefulNodes = (run: Run): GraphNode[] => run.graph.nodes.filter(isStateful);

/** Other nodes change a table at once, though its rows keep their own times. */
export const mayWait = ({ time, type }: GraphNode): boolean => time.domain !== undefined || !type.forgetsBy;

/** How many windows and rows still waited at these nodes when the input ended. */
export const waitingAt = (run: Run, nodes: readonly GraphNode[]): number =>
  nodes.reduce((sum, node) => sum + endOfInput(run, node).waiting.length, 0);

/** The indexes into a node's `sent` of the results that it gave of its own accord: no drain, no early or late pane. */
export function timelyResults(run: Run, node: GraphNode): number[] {
  const log = run.of(node);
  const end = run.graph.run.engine === 'batch' ? NEVER : (log.drained ?? NEVER);
  return sampleOf([0, log.sent.frame.countUpTo(end - 1)], Infinity).filter((index) => {
    const record = log.sent.record.at(index);
    const pane = holdsWindows(node) ? run.records.pane(record) : undefined;
    return !run.records.isRetraction(record) && (!pane || pane.timing === 'on-time');
  });
}

export const tallyOf = memo((run: Run): Tally => {
  const stateful = statefulNodes(run);
  let [waited, results] = [0, 0];
  const timed = stateful.filter((node) => node.type.state!.holds !== 'key' && mayWait(node));
  for (const node of timed) {
    const { sent } = run.of(node);
    for (const index of timelyResults(run, node)) {
      const wait =
        run.frames.at.at(sent.frame.at(index)) -
        run.records.time(sent.record.at(index)) -
        Number(holdsWindows(node));
      if (Number.isFinite(wait)) [waited, results] = [waited + wait, results + 1];
    }
  }
  return {
    late: run.droppedLate,
    latency: results === 0 ? null : Math.round(waited / results),
    peakState: peakStateOf(run).value,
    open: waitingAt(run, stateful),
  };
});
