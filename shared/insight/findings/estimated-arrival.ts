import type { Detector } from '../../explanation/finding';
import { source } from '../../nodes/source/type';
import { isBounded, type WatermarkNode } from '../../nodes/watermark/type';
import { downstreamOf, isA, type GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';

/** The watermark nodes after a source that move only at ticks, and that feed a node which can drop rows. */
export function tickingClocksAfter(run: Run, node: GraphNode): WatermarkNode[] {
  if (run.graph.run.engine !== 'flink') return [];
  return downstreamOf(node)
    .filter(isBounded)
    .filter(({ settings }) => settings.emitEvery > 0 && settings.emitAbove === undefined)
    .filter((clock) => downstreamOf(clock).some(({ type }) => type.outputs === 'main and late'));
}

export const estimatedArrival: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    const events = run.sources.get(node.index);
    if (!isA(node, source) || !events?.arrivalEstimated || tickingClocksAfter(run, node).length === 0)
      return [];
    const why =
      events.arrivalField === undefined
        ? 'it has no arrival time'
        : `${events.arrivalField} is the producer's clock`;
    return {
      code: 'estimated-arrival',
      severity: 'notice',
      node: node.id,
      message: `Arrival times at ${node.name} are an estimate, since ${why}, so late rows can be undercounted: a row that shares an instant with the one that would make it late is read before the watermark's tick.${events.table.file?.kafkaClock ? ' A live capture of the topic records the true arrivals.' : ''}`,
    };
  });
