import { count, list } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { dedupe } from '../../nodes/dedupe/type';
import { enrich } from '../../nodes/enrich/type';
import { join } from '../../nodes/join/type';
import { window } from '../../nodes/window/type';
import { isWatermarkDriven, lastInputFrame } from '../../query/end-of-input';
import { clocksOf } from '../../query/lanes';
import { isA, type GraphNode } from '../../schema/graph';

/** What a node cannot do while event time stands still; undefined if it has no use for event time. */
function needOf(node: GraphNode): string | undefined {
  if (isA(node, window)) return isWatermarkDriven(node) ? 'none of its windows fires on time' : undefined;
  if (isA(node, dedupe)) return node.settings.ttl === undefined ? undefined : 'it forgets no key';
  if (isA(node, join)) return 'it forgets no row';
  const waits = isA(node, enrich) ? node.settings.time === 'event' : node.type.name === 'trailing';
  return waits ? 'no row leaves it' : undefined;
}

/** The sources from which some path reaches a node without passing a watermark. */
export function bareSourcesOf(node: GraphNode): GraphNode[] {
  return clocksOf(node).filter((clock) => clock.inputs.length === 0);
}

export const noWatermark: Detector = (run) => {
  // Kafka Streams keeps its own stream time, and a batch needs none.
  if (run.graph.run.engine !== 'flink' && run.graph.run.engine !== 'spark') return [];
  return run.graph.nodes.flatMap((node) => {
    const need = needOf(node);
    const bare = need ? bareSourcesOf(node) : [];
    if (bare.length === 0) return [];
    const rows = count(run.logs[node.index]!.taken.frame.length, 'row');
    return {
      code: 'no-watermark',
      severity: 'warning',
      node: node.id,
      message: `No watermark node lies between ${list(bare.map(({ name }) => name))} and ${node.name}, so event time stands still there for all ${rows}, and ${need} while the job runs.`,
      frame: lastInputFrame(run),
    };
  });
};
