import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import type { Loader } from '../../input/loader';
import { upstreamOf } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { agreementOf } from '../compare/agreement';
import { chanceAt, randomColumns } from '../compare/chance';
import { checkable, givenBy, wantedOf } from '../compare/counterparts';
import { changesOf } from '../compare/results';
import type { Draft } from './draft';

/** Names the nodes before the sink whose rules SQL does not have. */
function refusalFor(
  { writer }: Draft,
  replay: Run,
  { sink, message }: { sink: string; message: string },
): BadInput {
  const end = [...writer.sinks.keys()].find(({ id }) => id === sink)!;
  const causes = writer.caveats.filter(({ node }) => upstreamOf(end).includes(node));
  const nodes = new Set(causes.map(({ node }) => node.id));
  const chance = chanceAt(replay, end);
  const texts = [
    ...causes.map(({ text }) => text),
    ...(chance
      ? [`${chance}() gives other values in each run. To export the rest, put a constant in its place.`]
      : []),
  ];
  const why =
    texts.join(' ') ||
    'Tidemark cannot tell why. One cause that it does not look for is a BIGINT that wraps around.';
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
  const scripted = yield* replayOf(draft, loader);
  const random = yield* randomColumns(replay, loader);
  const counterparts = { graph: scripted.graph, sinkFor: (table: string) => draft.sinks.get(table)!, random };
  const [wanted, given] = [
    wantedOf(replay, counterparts),
    givenBy(changesOf(scripted), replay, counterparts),
  ];
  const { results, difference } = agreementOf(replay, wanted, given, undefined, [
    'the pipeline',
    'the script',
  ]);
  if (difference) throw refusalFor(draft, replay, difference);
  return results;
}
