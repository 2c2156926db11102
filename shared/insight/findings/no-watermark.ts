import { count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import { clocksOf } from '../../query/lanes';
import type { GraphNode } from '../../schema/graph';
import { lastInputFrame } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';

/** The sources from which some path reaches a node without passing a watermark. */
export function bareSourcesOf(node: GraphNode): GraphNode[] {
  return clocksOf(node).filter((clock) => clock.inputs.length === 0);
}

/** Kafka Streams keeps its own stream time, and a batch needs none. */
export function needsWatermarks({ graph }: Run): boolean {
  return graph.run.engine === 'flink' || graph.run.engine === 'spark';
}

export const noWatermark: Detector = (run) => {
  if (!needsWatermarks(run)) return [];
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
