import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import type { Pipeline } from '../../schema/pipeline';
import type { JobContext } from '../job-context';

/** The nodes of a pipeline that drop rows as late, and how many each. */
export function* dropsIn(
  { loader }: Pick<JobContext, 'loader'>,
  { pipeline }: { pipeline: Pipeline },
): Work<{ name: string; rows: number }[]> {
  const run = yield* runPipeline(pipeline, loader, 'results');
  return run.graph.nodes
    .map((node) => ({ name: node.name, rows: run.of(node).dropped.length }))
    .filter(({ rows }) => rows > 0);
}
