import type { Work } from '../base/work';
import { runPipeline } from '../engine/run';
import { checkPipeline } from '../graph/check';
import type { Loader } from '../input/loader';
import {
  holdsCounts,
  holdsSessions,
  holdsWindows,
  isStateful,
  type Graph,
  type GraphNode,
} from '../schema/graph';
import type { Pipeline } from '../schema/pipeline';
import { givesTable } from '../schema/tables';
import type { Run } from '../trace/reader/run';
import { atLeast } from './least-detail';
import { lazyResultOf } from './result';

const isTimeWindow = (node: GraphNode): boolean =>
  holdsWindows(node) && !holdsSessions(node) && !holdsCounts(node);

/** The sizes of checkpoints, a table's latencies and the findings of other nodes go by which records a window has. */
function needsWrites({ nodes, run }: Graph): boolean {
  return (
    run.engine !== 'flink' ||
    run.checkpointEvery !== undefined ||
    nodes.some(givesTable) ||
    !nodes.filter(isStateful).every(isTimeWindow)
  );
}

/** Runs a pipeline only to print its result, and so with as little of a trace as that takes. */
export function printedRun(
  pipeline: Pipeline,
  loader: Loader,
): Work<{ run: Run; result: ReturnType<typeof lazyResultOf> }> {
  const { graph } = checkPipeline(pipeline);
  return atLeast(!graph || needsWrites(graph) ? 'all' : 'flow')(function* (detail) {
    const run = yield* runPipeline(pipeline, loader, detail);
    return { run, result: lazyResultOf(run) };
  });
}
