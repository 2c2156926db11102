import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import { digestOf, Names } from '../../codegen/java';
import { ScriptWriter, type Target, type Written } from '../../codegen/sql/script-writer';
import { comment, oneLine } from '../../codegen/sql/text';
import { prepareRun } from '../../engine/run';
import type { Table } from '../../input/events';
import type { Loader } from '../../input/loader';
import type { SourceSettings } from '../../input/source-settings';
import { behaviourOf } from '../../nodes/behaviours';
import { withRunSetting } from '../../schema/edits';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';
import { isBesideSql, withScript } from '../../sql/document';
import { RUN_SETTINGS } from '../../sql/plan/settings';
import { planScript } from '../../sql/read';
import { formerOf } from './former';

/** A pipeline written as SQL, and opened again. */
export interface Draft {
  drawn: Pipeline;
  script: string;
  opened: Pipeline;
  /** By the name of a table that it writes, the id of its sink. */
  sinks: ReadonlyMap<string, string>;
  writer: ScriptWriter;
}

function* writerOf(
  pipeline: Pipeline,
  loader: Loader,
  where: Pick<Target, 'connector' | 'brokers'>,
): Work<ScriptWriter> {
  const run = yield* prepareRun(pipeline, loader);
  const { graph } = run;
  const files = new Map<number, Table>();
  for (const index of run.sources.keys())
    files.set(index, yield* loader.table(graph.nodes[index]!.settings as SourceSettings));
  const digest = digestOf(JSON.stringify([pipeline.name, graph.nodes.map(({ id }) => id).sort()]));
  const id = /[a-z]/i.test(pipeline.name ?? '') ? new Names().slug(pipeline.name!) : `job-${digest}`;
  const former = formerOf(pipeline);
  const writer = new ScriptWriter(run, files, { ...where, id, digest, former: former?.tables ?? new Map() });
  for (const [key, value] of Object.entries(former?.settings ?? {})) writer.settings.prefer(key, value);
  if (former)
    writer.notes.add(
      "It keeps the options and settings of the script that this graph came from. It lacks that script's comments, any PARTITIONED BY, and any METADATA of a sink.",
    );
  writer.settings.prefer('pipeline.name', pipeline.name ? oneLine(pipeline.name) : undefined);
  for (const [name, { keys, write = String }] of Object.entries(RUN_SETTINGS)) {
    const value = graph.run[name as keyof typeof graph.run];
    // A cluster has its own default parallelism, and the job's results may depend on that.
    if (value !== undefined && (name === 'parallelism' || pipeline.run?.[name] !== undefined))
      writer.settings.prefer(keys[0]!, write(value as never));
  }
  for (const node of graph.nodes) {
    try {
      behaviourOf(node).sql(writer, node);
    } catch (error) {
      throw error instanceof BadInput ? new BadInput({ node: node.id, ...error.problem }) : error;
    }
  }
  return writer;
}

/** The script's plan, with each table's rows and how they came. */
function openedWith(pipeline: Pipeline, script: string, { tables, sinks }: ScriptWriter): Pipeline {
  const { version, name, description, run } = pipeline;
  const planned = withScript(
    {
      version,
      ...(name && { name }),
      ...(description !== undefined && { description }),
      run,
      nodes: [],
      edges: [],
    },
    script,
  );
  const sinkOf = new Map(Array.from(sinks, ([node, table]) => [table, node]));
  const nodes = planned.nodes.map(({ madeUp: _madeUp, ...node }): PipelineNode => {
    const { id } = (node.type === 'source' ? tables.get(node.table as string) : sinkOf.get(node.id)) ?? {};
    const origin = pipeline.nodes.find((each) => each.id === id);
    const kept = Object.entries(origin ?? {}).filter(
      ([setting]) => setting === 'madeUp' || (setting !== 'position' && isBesideSql(node, setting)),
    );
    const isElsewhere = origin?.arrivalTime !== undefined && origin.timeZone !== node.timeZone;
    return {
      ...node,
      ...(isElsewhere && { arrivalZone: origin.timeZone ?? 'UTC' }),
      ...Object.fromEntries(kept),
    };
  });
  return { ...planned, nodes };
}

/** Throws `BadInput` at the node that SQL cannot say, or whose statement Flink would refuse. */
export function* draftOf(
  drawn: Pipeline,
  loader: Loader,
  where: Pick<Target, 'connector' | 'brokers'>,
): Work<Draft> {
  const onFlink = withRunSetting(drawn, ['engine'], 'flink');
  const writer = yield* writerOf(onFlink, loader, where);
  const about = [drawn.name, drawn.description, 'For Flink 2.2. Exported by Tidemark.'].flatMap((text) =>
    typeof text === 'string' && text ? comment(text) : [],
  );
  const parts: Written[] = [{ text: about.join('\n') }, ...writer.written()];
  const script = `${parts.map(({ text }) => text).join('\n\n')}\n`;
  const { problem } = planScript(script);
  const sinks = new Map(Array.from(writer.sinks, ([{ id }, table]) => [table, id]));
  if (!problem) return { drawn, script, writer, sinks, opened: openedWith(onFlink, script, writer) };
  let end = 0;
  const { node } = parts.find(({ text }) => (end += text.length + 2) > problem.inScript!.from) ?? {};
  throw new BadInput({
    node: node?.id,
    message: `This does not export, since its SQL would be refused: ${problem.message}`,
  });
}
