import type { Plans } from '../../operator/plan';
import { makesWatermarks, peersOf, type Graph, type GraphNode } from '../../schema/graph';

/** Each node's watermark by its index, given the largest event time that each watermark node has seen. */
export function watermarksOf(
  graph: Graph,
  plans: readonly Plans['spark'][],
  newestAt: (node: GraphNode) => number,
): number[] {
  const values: number[] = [];
  for (const node of graph.nodes) {
    const candidates = makesWatermarks(node)
      ? peersOf(node).map((peer) => newestAt(peer) - peer.time.delay!)
      : node.inputs.map(({ from }) => values[from.index]! - (plans[from.index]!.holdsBack ?? 0));
    const { lateness = 0 } = plans[node.index]!;
    values.push(node.stream.watermarked ? Math.max(0, Math.min(...candidates) - lateness) : -Infinity);
  }
  return values;
}
