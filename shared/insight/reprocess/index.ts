import type { Work } from '../../base/work';
import type { Pipeline } from '../../schema/pipeline';
import { readReprocess, sameLogic } from '../../graph/reprocess-settings';
import type { JobContext } from '../job-context';
import { lineUp, type LinedUp } from '../compare/line-up';
import { comparableResults } from '../compare/results';
import { kappa } from './kappa';
import { lambda } from './lambda';
import { savepoint } from './savepoint';
import type { Served, Story } from './story';

const NO_TICKET = -1;

export interface Reprocessing extends Pick<Story, 'sentences' | 'milestones'>, LinedUp<{ served: Served[] }> {
  /** Of the two runs. */
  titles: Story['titles'];
  /** Of the cells of a row. */
  columns: string[];
  /** Whether the graph is no longer the one that was kept. */
  edited: boolean;
  /** The processing times that the two runs span. */
  from: number;
  to: number;
}

/** Plays out a pipeline's `reprocess` plan. Its two runs are held under the first tickets, and one that is only compared under the third. */
export function* reprocess(
  { loader, hold }: Omit<JobContext, 'run'>,
  { pipeline, tickets }: { pipeline: Pipeline; tickets: [number, number, number?] },
): Work<Reprocessing> {
  const { plan, before } = readReprocess(pipeline);
  const story = yield* plan.kind === 'kappa'
    ? kappa(plan, before, pipeline, loader)
    : plan.kind === 'lambda'
      ? lambda(plan, before, pipeline, loader)
      : savepoint(plan, before, pipeline, loader);
  const { titles, runs, compared, sentences, milestones } = story;
  const sides =
    compared ??
    comparableResults(runs).map((results, index) => ({
      title: titles[index]!,
      runs: [runs[index]!],
      results,
    }));
  const names = new Map(
    [...new Set([...runs, ...sides.flatMap((side) => side.runs)])].map((run, index) => [
      run,
      {
        ticket: tickets[index] ?? NO_TICKET,
        title: titles[index] ?? sides.find((side) => side.runs.includes(run))!.title,
      },
    ]),
  );
  hold(new Map([...names].flatMap(([run, { ticket }]) => (ticket === NO_TICKET ? [] : [[ticket, run]]))));
  const times = [
    ...runs.flatMap(({ frames }) => (frames.last > 2 ? [frames.at.at(0), frames.at.at(frames.last)] : [])),
    ...milestones.map(({ at }) => at),
  ];
  return {
    titles,
    columns: sides.map(({ title }) => title),
    sentences,
    milestones,
    edited: !sameLogic(before, pipeline),
    from: Math.min(...times),
    to: Math.max(...times),
    ...(yield* lineUp(sides, names, (found) => ({ served: story.serve(found) }))),
  };
}
