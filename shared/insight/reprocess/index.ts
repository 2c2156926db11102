import type { Work } from '../../base/work';
import type { Pipeline } from '../../schema/pipeline';
import { readReprocess, sameLogic } from '../../graph/reprocess-settings';
import type { JobContext } from '../job-context';
import { lineUp, type ComparedRow, type Comparison } from '../compare/comparison';
import { resultsOf } from '../compare/results';
import { kappa } from './kappa';
import { lambda } from './lambda';
import { savepoint } from './savepoint';
import type { Served, Story } from './story';

export interface Reprocessing
  extends Pick<Story, 'sentences' | 'milestones'>, Pick<Comparison, 'results' | 'differing'> {
  /** Of the two runs. */
  titles: Story['titles'];
  /** Of the cells of a row. */
  columns: Story['titles'];
  /** Whether the graph is no longer the one that was kept. */
  edited: boolean;
  /** The processing times that the two runs span. */
  from: number;
  to: number;
  rows: (ComparedRow & { served: Served[] })[];
}

/** Plays out a pipeline's `reprocess` plan. Its two runs are held under the tickets. */
export function* reprocess(
  { loader, hold }: Omit<JobContext, 'run'>,
  { pipeline, tickets }: { pipeline: Pipeline; tickets: [number, number] },
): Work<Reprocessing> {
  const { plan, before } = readReprocess(pipeline);
  const story = yield* plan.kind === 'kappa'
    ? kappa(plan, before, pipeline, loader)
    : plan.kind === 'lambda'
      ? lambda(plan, before, pipeline, loader)
      : savepoint(plan, before, pipeline, loader);
  const { titles, runs, compared, sentences, milestones } = story;
  hold(new Map(runs.map((run, index) => [tickets[index]!, run])));
  const times = [
    ...runs.flatMap(({ frames }) => (frames.last > 2 ? [frames.at.at(0), frames.at.at(frames.last)] : [])),
    ...milestones.map(({ at }) => at),
  ];
  return {
    titles,
    columns: compared?.titles ?? titles,
    sentences,
    milestones,
    edited: !sameLogic(before, pipeline),
    from: Math.min(...times),
    to: Math.max(...times),
    ...lineUp(compared?.results ?? runs.map((run) => resultsOf(run)), (found) => ({
      served: story.serve(found),
    })),
  };
}
