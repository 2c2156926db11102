import { isInstant } from '../../schema/graph';
import type { Recorder } from '../../trace/recorder/recorder';

/** Where nothing takes time, a chain of nodes would log the same records again and again. They share one log of them. */
export function shareLogs({ graph, nodes, detail }: Recorder): void {
  if (!isInstant(graph) || detail === 'results') return;
  for (const { index, type, inputs } of graph.nodes) {
    const [edge] = inputs;
    const { received, sent } = nodes[index]!;
    if (edge && inputs.length === 1 && !edge.late) {
      const before = nodes[edge.from.index]!;
      const sameKeys = type.assigns !== 'keys' && edge.from.type.assigns === 'keys';
      received.mirror(before.sent, sameKeys ? before.received.key : undefined);
    }
    if (type.passes === 'all') sent.mirror(received);
  }
}
