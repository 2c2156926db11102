import { memo } from '../../base/memo';
import { join } from '../../nodes/join/type';
import { watermark } from '../../nodes/watermark/type';
import { window } from '../../nodes/window/type';
import { downstreamOf, isA, upstreamOf, type Graph, type GraphNode } from '../../schema/graph';

/** The watermark nodes that share a query with one, itself included. The query goes by the lowest of them. */
const peersOf = memo((node: GraphNode): GraphNode[] => {
  const query = [node, ...downstreamOf(node).flatMap(upstreamOf)];
  return [...new Set(query)].filter((each) => isA(each, watermark));
});

/** A join holds back the watermark that it passes on, to just below the oldest row that it may still pair. */
function heldBackBy(node: GraphNode): number {
  if (!isA(node, join)) return 0;
  const { lower = Infinity, upper = -Infinity } = node.settings;
  return Math.max(0, upper + 1, 1 - lower);
}

/** Each node's watermark by its index, given the largest event time that each watermark node has seen. */
export function watermarksOf(graph: Graph, newestAt: (node: GraphNode) => number): number[] {
  const values: number[] = [];
  for (const node of graph.nodes) {
    const candidates = isA(node, watermark)
      ? peersOf(node).map((peer) => newestAt(peer) - (peer.settings.delay as number))
      : node.inputs.map(({ from }) => values[from.index]! - heldBackBy(from));
    const lateness = isA(node, window) ? node.settings.allowedLateness : 0;
    values.push(node.stream.watermarked ? Math.max(0, Math.min(...candidates) - lateness) : -Infinity);
  }
  return values;
}
