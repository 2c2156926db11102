import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import type { Loader } from '../../input/loader';
import { upstreamOf } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { agreementOf } from '../verify/agreement';
import { checkable, givenBy, wantedOf } from '../verify/counterparts';
import { changesOf } from '../verify/results';
import type { Draft } from './draft';

/** Names the nodes before the sink whose rules SQL does not have. */
function refusalFor({ writer }: Draft, { sink, message }: { sink: string; message: string }): BadInput {
  const end = [...writer.sinks.keys()].find(({ id }) => id === sink)!;
  const causes = writer.caveats.filter(({ node }) => upstreamOf(end).includes(node));
  const nodes = new Set(causes.map(({ node }) => node.id));
  const why = causes.length > 0 ? causes.map(({ text }) => text).join(' ') : 'Tidemark cannot tell why.';
  return new BadInput({
    node: nodes.size === 1 ? [...nodes][0] : sink,
    message: `As SQL, this job would give other results on your rows. ${message} ${why}`,
  });
}

function* replayOf({ opened, sinks, writer }: Draft, loader: Loader): Work<Run> {
  try {
    return yield* runPipeline(checkable(opened), loader);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    const { file, place, message, node = '' } = error.problem;
    const table = opened.nodes.find(({ id }) => id === node)?.table as string;
    const own = sinks.get(node) ?? writer.tables.get(table)?.id;
    throw new BadInput({
      node: own,
      file,
      place,
      message: `As SQL, this job would not get through your rows. ${message}`,
    });
  }
}

/** Replays both on the pipeline's rows, and gives how many results they share. Throws `BadInput` unless that is all. */
export function* sameResults(draft: Draft, loader: Loader): Work<number> {
  const replay = yield* runPipeline(checkable(draft.drawn), loader);
  const given = givenBy(draft.opened, changesOf(yield* replayOf(draft, loader)), replay, draft.sinks);
  const sides = ['the pipeline', 'the script'] as const;
  const { results, difference } = agreementOf(replay, wantedOf(replay), given, undefined, sides);
  if (difference) throw refusalFor(draft, difference);
  return results;
}
