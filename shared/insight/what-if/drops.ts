import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { downstreamOf } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { ownFindings } from '../findings/advised';
import type { JobContext } from '../job-context';

/** By finding, what a record loses that comes too late and is not dropped. */
const MISSED: Readonly<Record<string, string>> = {
  'missed-matches': 'a match',
  'missed-windows': 'a window',
  'missed-repeats': 'being caught as a repeat',
};

export interface Losses {
  /** `diverted` ones leave by a late output. */
  drops: { id: string; name: string; rows: number; diverted: boolean }[];
  misses: { name: string; records: number; what: string }[];
}

/** What lateness costs at each node after one. */
export function* dropsAfter(
  { loader }: Pick<JobContext, 'loader'>,
  { pipeline, node }: { pipeline: Pipeline; node: string },
): Work<Losses> {
  const run = yield* runPipeline(pipeline, loader);
  const from = run.node(node);
  const after = from ? downstreamOf(from) : [];
  return {
    drops: after.flatMap((each) => {
      const { dropped, divertsLate } = run.of(each);
      return dropped.length > 0
        ? { id: each.id, name: each.name, rows: dropped.length, diverted: divertsLate }
        : [];
    }),
    misses: ownFindings(run).flatMap(({ code, node: id, amount }) => {
      const [at, what] = [after.find((each) => each.id === id), MISSED[code]];
      return at && what ? { name: at.name, records: amount!, what } : [];
    }),
  };
}
