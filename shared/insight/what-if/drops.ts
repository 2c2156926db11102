import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { downstreamOf } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { JobContext } from '../job-context';

/** The nodes after one that drop rows as late, and how many each. */
export function* dropsAfter(
  { loader }: Pick<JobContext, 'loader'>,
  { pipeline, node }: { pipeline: Pipeline; node: string },
): Work<{ id: string; name: string; rows: number }[]> {
  const run = yield* runPipeline(pipeline, loader, 'results');
  const from = run.node(node);
  return (from ? downstreamOf(from) : [])
    .map((each) => ({ id: each.id, name: each.name, rows: run.of(each).dropped.length }))
    .filter(({ rows }) => rows > 0);
}
