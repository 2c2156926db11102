import { memo } from '../../base/memo';
import type { Graph } from '../../schema/graph';
import type { Run } from '../../trace/run';

/** The nodes that send on every record, unchanged and at once. */
const PASSING = new Set(['source', 'watermark', 'keyBy', 'union']);

/** Whether each record goes through the whole graph before the next, with no queue on its way. */
export const isInstant = memo(({ nodes }: Graph): boolean => nodes.every(({ cost }) => cost === 0));

/** Where nothing takes time, a chain of nodes would log the same records again and again. They share one log of them. */
export function shareLogs({ graph, logs }: Run): void {
  if (!isInstant(graph)) return;
  for (const { index, type, inputs } of graph.nodes) {
    const [edge] = inputs;
    if (edge && inputs.length === 1 && !edge.late) {
      const before = logs[edge.from.index]!;
      const sameKeys = type.name !== 'keyBy' && edge.from.type.name === 'keyBy';
      logs[index]!.takeFrom(before.sent, sameKeys ? before.taken.key : undefined);
    }
    if (PASSING.has(type.name)) logs[index]!.passThrough();
  }
}
