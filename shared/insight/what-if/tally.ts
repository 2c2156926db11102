import { memo } from '../../base/memo';
import { holdsWindows, isStateful, type GraphNode } from '../../schema/graph';
import { NEVER } from '../../trace/frames';
import { endOfInput } from '../../trace/reader/end-of-input';
import type { NodeReader } from '../../trace/reader/node-reader';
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
export const timelyResults = (run: Run, node: GraphNode): Int32Array => timelyIn(run.of(node), run);

const timelyIn = memo(({ node, sent, drained }: NodeReader, { graph, records }: Run): Int32Array => {
  const end = graph.run.engine === 'batch' ? NEVER : (drained ?? NEVER);
  const indexes = new Int32Array(sent.frame.countUpTo(end - 1));
  const hasPanes = holdsWindows(node);
  let length = 0;
  for (let index = 0; index < indexes.length; index++) {
    const record = sent.record.at(index);
    if (records.isRetraction(record)) continue;
    if (!hasPanes || (records.pane(record)?.timing ?? 'on-time') === 'on-time') indexes[length++] = index;
  }
  return indexes.subarray(0, length);
});

export const tallyOf = memo((run: Run): Tally => {
  const stateful = statefulNodes(run);
  let [waited, results] = [0, 0];
  const timed = stateful.filter((node) => node.type.state!.holds !== 'key' && mayWait(node));
  for (const node of timed) {
    const { sent } = run.of(node);
    const [indexes, pastEnd] = [timelyResults(run, node), Number(holdsWindows(node))];
    for (let place = 0; place < indexes.length; place++) {
      const index = indexes[place]!;
      const wait = run.frames.at.at(sent.frame.at(index)) - run.records.time(sent.record.at(index)) - pastEnd;
      if (!Number.isFinite(wait)) continue;
      waited += wait;
      results++;
    }
  }
  return {
    late: run.droppedLate,
    latency: results === 0 ? null : Math.round(waited / results),
    peakState: peakStateOf(run).value,
    open: waitingAt(run, stateful),
  };
});
