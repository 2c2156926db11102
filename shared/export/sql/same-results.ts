import { BadInput } from '../../base/problem';
import { isRow, type Row } from '../../base/values';
import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import type { Loader } from '../../input/loader';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { withRunSetting } from '../../schema/edits';
import { upstreamOf } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { testable } from '../flink';
import { agreementOf, type Result } from '../verify/agreement';
import { changesOf, resultsOf } from '../verify/results';
import type { Run } from '../../trace/reader/run';
import type { Draft } from './draft';

export interface Difference {
  sink?: string;
  message: string;
}

/** Costs and crashes are the simulation's own, and go by nodes that the script does not have. */
const comparable = (pipeline: Pipeline): Pipeline =>
  withRunSetting(testable(pipeline), ['faults'], undefined);

function withoutUnread(record: Row, unread: ReadonlySet<string>, within = ''): Row {
  const fields = Object.entries(record).filter(([name]) => within !== 'kafka' || !unread.has(name));
  return Object.fromEntries(
    fields.map(([name, value]) => [name, isRow(value) ? withoutUnread(value, unread, name) : value]),
  );
}

function resultsIn(run: Run): Result[] {
  const keys = run.graph.nodes.flatMap((node) => {
    const key = overwriteKeyOf(node);
    return key ? [[node.id, key] as const] : [];
  });
  return resultsOf(changesOf(run), new Map(keys));
}

/** The first result that the script and the pipeline do not share, on the pipeline's rows. */
export function* differenceOn(
  { drawn, opened, writer }: Draft,
  loader: Loader,
): Work<Difference | undefined> {
  const replay = yield* runPipeline(comparable(drawn), loader);
  let scripted: Run;
  try {
    scripted = yield* runPipeline(comparable(opened), loader);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    const { place, message, node } = error.problem;
    return {
      sink: [...writer.sinks].find(([, { table }]) => table === node)?.[0].id,
      message: place ? `At ${place}: ${message}` : message,
    };
  }
  const sinks = new Map(Array.from(writer.sinks, ([{ id }, own]) => [own.table, { id, ...own }]));
  const given = resultsIn(scripted).map((result) => {
    const { id, added } = sinks.get(result.sink)!;
    const fields = Object.entries(result.record).filter(([name]) => !added.includes(name));
    return { ...result, sink: id, record: added.length > 0 ? Object.fromEntries(fields) : result.record };
  });
  const wanted = resultsIn(replay).map((result) =>
    writer.unread.size > 0 ? { ...result, record: withoutUnread(result.record, writer.unread) } : result,
  );
  return agreementOf(replay, wanted, given).difference;
}

/** Names the nodes before the sink whose rules SQL does not have. */
export function refusalFor({ writer }: Draft, { sink, message }: Difference): BadInput {
  const end = writer.run.graph.nodes.find(({ id }) => id === sink);
  const causes = writer.caveats.filter(({ node }) => !end || node === end || upstreamOf(end).includes(node));
  const why = causes.length > 0 ? causes.map(({ text }) => text).join(' ') : 'Tidemark cannot tell why.';
  return new BadInput({
    node: causes.length === 1 ? causes[0]!.node.id : sink,
    message: `As SQL, this job would give other results on your rows, so it was not exported. ${message} ${why}`,
  });
}
