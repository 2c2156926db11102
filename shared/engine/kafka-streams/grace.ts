import { memo } from '../../base/memo';
import { enrich } from '../../nodes/enrich/type';
import { watermark } from '../../nodes/watermark/type';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';

/** The longest delay among the nearest watermark nodes upstream; 0 with none. */
const delayAt: (node: GraphNode) => number = memo((node: GraphNode) =>
  isA(node, watermark) ? node.settings.delay : Math.max(0, ...node.inputs.map((edge) => delayAt(edge.from))),
);

/** How far behind stream time a node still takes records. The trace has stream time less this as its watermark. */
export function graceOf(node: GraphNode): number {
  // Only the stream waits in a table join.
  if (isA(node, enrich)) return delayAt(node.inputs[0]!.from);
  return delayAt(node) + (isA(node, window) ? node.settings.allowedLateness : 0);
}
