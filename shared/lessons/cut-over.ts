import type { Work } from '../base/work';
import { parseInstant } from '../base/zone';
import { namingOf } from '../explanation/naming';
import { readReprocess } from '../graph/reprocess-settings';
import type { Loader } from '../input/loader';
import { kappa } from '../insight/reprocess/kappa';
import type { Run } from '../trace/reader/run';
import { differenceFrom } from './answer';
import type { Failure } from './judgement';
import type { Requirement } from './lesson';

/** Why readers do not get the right history in time from the run's plan for reprocessing. */
export function* badCutOver(
  run: Run,
  right: Run,
  requirement: Requirement & { check: 'cut-over' },
  loader: Loader,
): Work<Failure | undefined> {
  const read = run.pipeline.reprocess === undefined ? undefined : readReprocess(run.pipeline);
  if (read?.plan.kind !== 'kappa') return { message: 'The plan is not a Kappa replay.', frame: 0 };
  const { runs, milestones } = yield* kappa(read.plan, read.before, run.pipeline, loader);
  const difference = differenceFrom(runs[1], right, requirement);
  if (difference) return { message: `In v2, ${difference.message}`, frame: 0 };

  const [, caughtUp, cutOver] = milestones.map(({ at }) => at) as [number, number, number];
  const [naming, frame] = [namingOf(run), Math.max(0, run.frames.upTo(cutOver))];
  if (cutOver < caughtUp)
    return {
      message: `Readers cut over at ${naming.time(cutOver)}, and v2 catches up only at ${naming.time(caughtUp)}.`,
      frame,
    };
  return cutOver > parseInstant(requirement.by)!
    ? { message: `Readers cut over only at ${naming.time(cutOver)}.`, frame }
    : undefined;
}
