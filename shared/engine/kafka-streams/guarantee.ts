import { SECOND } from '../../base/duration';
import { sink } from '../../nodes/sink/type';
import { isA, type Graph } from '../../schema/graph';

/** A transactional sink stands for `exactly_once_v2`. Without one the application runs at least once. */
export function isExactlyOnce({ nodes }: Graph): boolean {
  return nodes.some((node) => isA(node, sink) && node.settings.delivery === 'transactional');
}

/** `commit.interval.ms`, with the library's default for each guarantee. */
export function commitInterval(graph: Graph): number {
  return graph.run.checkpointEvery ?? (isExactlyOnce(graph) ? 100 : 30 * SECOND);
}
