import { BadInput } from '../../base/problem';
import type { Row } from '../../base/values';
import { list } from '../../base/words';
import type { Work } from '../../base/work';
import { deliveryNotes } from '../../codegen/delivery-notes';
import { digestOf, durationCode, indent, javaFile, literal, Names } from '../../codegen/java';
import { JobWriter, type Log } from '../../codegen/job-writer';
import { recordFile } from '../../codegen/types';
import { outagesOf } from '../../engine/outages';
import { runPipeline } from '../../engine/run';
import { ROWS_PER_STEP } from '../../input/limits';
import type { Loader } from '../../input/loader';
import type { JobContext } from '../../insight/job-context';
import { tickInterval } from '../../nodes/watermark/java';
import { withRunSetting } from '../../schema/edits';
import type { Graph, GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { ENGINES, KEY_GROUPS } from '../../schema/run-settings';
import type { Run } from '../../trace/reader/run';
import { changesOf } from '../compare/results';
import { javaOf, pointing } from '../pointing';
import { longNumberNotes } from './long-number-notes';
import { readmeOf } from './readme';
import { RECORDS, withTemplate } from './template';

/** The user's rows, all that is worked out from them, and what may hold a password. */
const GIT_IGNORED = `target/
out/
checkpoints/

# Your rows, and what the test expects of them.
data/
src/test/resources/*.arrivals.csv
src/test/resources/expected.jsonl
src/test/resources/plan.json

# Kafka's client properties may hold passwords.
/*.properties
`;

/** Of a source's rows as JSON: they are held, and cross to the window, as one text. */
const MAX_CHARACTERS = 250 * 2 ** 20;

export interface FlinkProject {
  /** By path within the project. */
  files: Record<string, string>;
  /** Where the job or its test differs from the pipeline. */
  notes: string[];
}

/** One record as it reached a sink. */
export interface Write {
  sink: string;
  at: number;
  record: Row;
}

/** The pipeline as the job's test can run it: on Flink, with nothing that only a simulation has. */
export function testable(pipeline: Pipeline): Pipeline {
  const nodes = pipeline.nodes.map((node) => ({ ...node, cost: undefined, maxDrift: undefined }));
  return withRunSetting({ ...pipeline, nodes }, ['engine'], 'flink');
}

function notesOn({ nodes, run }: Graph): string[] {
  const named = (test: (node: GraphNode) => boolean): string =>
    list(nodes.filter(test).map(({ name }) => name));
  const [costly, aligned] = [
    named(({ cost }) => cost > 0),
    named(({ settings }) => settings.maxDrift !== undefined),
  ];
  return [
    run.engine !== 'flink' &&
      `The pipeline is set to ${ENGINES[run.engine]}. The job and its test follow Flink's rules.`,
    costly && `The cost of ${costly} is only simulated, so the job and its test leave it out.`,
    aligned &&
      `The max drift of ${aligned} is in the job, but not in its test: Flink aligns watermarks by the system clock.`,
    run.faults.length > 0 && 'The crashes are in the test, not in the job.',
    run.buffer !== 1000 && 'The buffer is left to Flink, which counts it in bytes.',
  ]
    .filter((note) => typeof note === 'string')
    .filter(Boolean);
}

/** A sink's topic is named after the sink, and a dump's topic may have that name too. */
function loopNotes({ slugs, logs }: JobWriter): string[] {
  return [...slugs]
    .filter(([node, slug]) => node.inputs.length > 0 && logs.some(({ topics }) => topics.includes(slug)))
    .map(
      ([{ name }, slug]) =>
        `On Kafka, ${name} would write to the topic ${slug}, which the job reads. Name another with --${slug}.topic.`,
    );
}

function checkpointCode({ run }: JobWriter): string[] {
  const { checkpointEvery, checkpointTimeout, tolerableFailures, concurrentCheckpoints, unaligned } =
    run.graph.run;
  if (checkpointEvery === undefined) return [];
  const settings = [
    `setCheckpointTimeout(${durationCode(Math.max(10, checkpointTimeout))}.toMillis())`,
    tolerableFailures > 0 && `setTolerableCheckpointFailureNumber(${tolerableFailures})`,
    concurrentCheckpoints > 1 && `setMaxConcurrentCheckpoints(${concurrentCheckpoints})`,
    unaligned && 'enableUnalignedCheckpoints()',
  ];
  return [
    `env.enableCheckpointing(${durationCode(Math.max(10, checkpointEvery))}.toMillis());`,
    ...settings.flatMap((setting) => (setting ? `env.getCheckpointConfig().${setting};` : [])),
  ];
}

function pipelineFile(job: JobWriter, title: string, id: string): string {
  const { graph } = job.run;
  const { checkpointEvery, checkpointTimeout, parallelism } = graph.run;
  const setUp = [
    '// A type that would fall back to Kryo fails the job instead.',
    'env.configure(Configuration.fromMap(Map.of("pipeline.generic-types", "false")));',
    `env.setParallelism(io.parallelism(${parallelism}));`,
    `env.setMaxParallelism(${KEY_GROUPS});`,
    `env.getConfig().setAutoWatermarkInterval(${durationCode(tickInterval(graph))}.toMillis());`,
    ...checkpointCode(job),
    'env.getCheckpointConfig()',
    '    .setExternalizedCheckpointRetention(ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);',
  ];
  if (Math.min(checkpointEvery ?? Infinity, checkpointTimeout) < 10)
    job.notes.push('Flink takes no checkpoint interval or timeout below 10ms, so the job has 10ms.');
  const body = [setUp.join('\n'), ...job.statements].join('\n\n');
  const fingerprint = digestOf(title + body);
  const code = `/** The job's graph. Keep each uid as it is: a savepoint finds state by it. */
public final class Pipeline {
  public static final String NAME = ${literal(title)};
  public static final String ID = ${literal(id)};
  /** Tells this job's Kafka transactions from those of another with the same name. */
  public static final String FINGERPRINT = "${fingerprint}";

  private Pipeline() {}

  public static void define(StreamExecutionEnvironment env, Connectors io) {
${indent(body)}
  }
}`;
  return javaFile(
    'job',
    code,
    job.types.all.map(({ name }) => name),
  );
}

function* dataOf({ node, events: { table, order, eventTimes }, addedTime }: Log): Work<string> {
  let text = '';
  for (const [place, row] of order.entries()) {
    text += `${JSON.stringify(addedTime ? { ...table.row(row), [addedTime]: eventTimes[row] } : table.row(row))}\n`;
    if (text.length > MAX_CHARACTERS)
      throw new BadInput({
        node: node.id,
        message: `Its rows take over ${MAX_CHARACTERS / 2 ** 20} MB as JSON. Export with a part of the file; the job will read any amount.`,
      });
    if (place % ROWS_PER_STEP === 0)
      yield { doing: `Writing the rows of ${node.name}`, done: place / order.length };
  }
  return text;
}

function planOf(job: JobWriter): object {
  const { graph, arrivals } = job.run;
  const outages = outagesOf(graph.run).map(({ from, to }) => ({ from, to }));
  const tickers = [...job.clocks].flatMap(([uid, settings]) =>
    settings.emitEvery > 0
      ? [[uid, { every: settings.emitEvery, idleAfter: settings.idleAfter }] as const]
      : [],
  );
  return {
    start: arrivals[0],
    drainAt: graph.run.end === 'drain' ? Math.max(arrivals[1], outages.at(-1)?.to ?? -Infinity) : undefined,
    checkpointEvery: graph.run.checkpointEvery,
    outages,
    logs: job.logs.map(({ node, events }) => ({
      name: job.slugs.get(node),
      partitions: events.partitions.length,
      replayable: node.settings.replayable,
    })),
    tickers: Object.fromEntries(tickers),
  };
}

/** Every record that reached a sink, whatever a reader saw of it, with its frame. Sinks go by their names in the job. */
export function writesOf(run: Run): (Write & { frame: number })[] {
  const slugs = new Map(Array.from(new JobWriter(run).slugs, ([{ id }, slug]) => [id, slug]));
  const writes = changesOf(run).map(({ sink, at, record, frame }) => ({
    sink: slugs.get(sink)!,
    at,
    record,
    frame: frame!,
  }));
  return writes.sort((a, b) => a.frame - b.frame);
}

/** A Maven project for a pipeline, with the replay that its test expects. Throws `BadInput` for what cannot be exported. */
export function* flinkProject(pipeline: Pipeline, loader: Loader): Work<FlinkProject & { replay: Run }> {
  const job = yield* pointing(javaOf(pipeline, loader), pipeline, loader);
  const { graph } = job.run;
  job.notes.push(...deliveryNotes(graph), ...loopNotes(job), ...notesOn(graph));
  const replay = yield* runPipeline(testable(pipeline), loader);
  const writes = writesOf(replay);
  job.notes.push(...longNumberNotes(job, writes));
  const title = pipeline.name || 'Pipeline';
  const id = new Names().slug(title);

  const files = withTemplate({
    'src/main/java/job/Pipeline.java': pipelineFile(job, title, id),
    ...Object.fromEntries(job.types.all.map((type) => [`${RECORDS}/${type.name}.java`, recordFile(type)])),
  });
  files['pom.xml'] = files['pom.xml']!.replace('flink-job', id);
  files['.gitignore'] = GIT_IGNORED;
  for (const log of job.logs) {
    const { order, arrivalTimes, partitionOf } = log.events;
    const slug = job.slugs.get(log.node)!;
    files[`data/${slug}.jsonl`] = yield* dataOf(log);
    files[`src/test/resources/${slug}.arrivals.csv`] = Array.from(
      order,
      (row) => `${arrivalTimes[row]},${partitionOf[row]}\n`,
    ).join('');
  }
  files['src/test/resources/plan.json'] = `${JSON.stringify(planOf(job), null, 2)}\n`;
  files['src/test/resources/expected.jsonl'] = writes
    .map(({ sink, at, record }) => `${JSON.stringify({ sink, at, record })}\n`)
    .join('');
  files['README.md'] = readmeOf(job, title, id);
  return { files, notes: job.notes, replay };
}

export function* flinkProjectJob({ loader }: JobContext, pipeline: Pipeline): Work<FlinkProject> {
  const { files, notes } = yield* flinkProject(pipeline, loader);
  return { files, notes };
}
