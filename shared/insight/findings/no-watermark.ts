import { count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import { clocksOf } from '../../query/lanes';
import type { GraphNode } from '../../schema/graph';
import { lastInputFrame } from '../../trace/reader/end-of-input';

/** The sources from which some path reaches a node without passing a watermark. */
export function bareSourcesOf(node: GraphNode): GraphNode[] {
  return clocksOf(node).filter((clock) => clock.inputs.length === 0);
}

export const noWatermark: Detector = (run) => {
  // Kafka Streams keeps its own stream time, and a batch needs none.
  if (run.graph.run.engine !== 'flink' && run.graph.run.engine !== 'spark') return [];
  return run.graph.nodes.flatMap((node) => {
    const need = statefulBehaviourOf(node)?.advisor.withoutWatermark(node);
    const bare = need ? bareSourcesOf(node) : [];
    if (bare.length === 0) return [];
    const rows = count(run.of(node).received.length, 'row');
    return {
      code: 'no-watermark',
      severity: 'warning',
      node: node.id,
      message: `No watermark node lies between ${list(bare.map(({ name }) => name))} and ${node.name}, so event time stands still there for all ${rows}, and ${need} while the job runs.`,
      frame: lastInputFrame(run),
    };
  });
};
