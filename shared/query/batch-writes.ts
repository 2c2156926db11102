import { sink } from '../nodes/sink/type';
import { isA, type GraphNode } from '../schema/graph';
import type { Batch } from '../trace/job-events';
import type { Run } from '../trace/reader/run';

/** The range of a sink's writes that a batch made. */
export function batchWritesAt(
  run: Run,
  node: GraphNode,
  { started, ended }: Batch,
): [from: number, to: number] {
  const { frame } = run.of(node).received;
  return [frame.countUpTo(started - 1), frame.countUpTo(ended)];
}

/** How many writes a batch made, to all sinks. */
export function writesOf(run: Run, batch: Batch): number {
  return run.graph.nodes
    .filter((node) => isA(node, sink))
    .map((node) => batchWritesAt(run, node, batch))
    .reduce((sum, [from, to]) => sum + to - from, 0);
}
