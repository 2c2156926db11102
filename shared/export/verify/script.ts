import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import { prepareRun, runPipeline } from '../../engine/run';
import type { Loader } from '../../input/loader';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';
import { withScript } from '../../sql/document';
import { planScript, positionIn } from '../../sql/read';
import type { Run } from '../../trace/reader/run';
import type { RunInput } from '../../trace/run-input';
import { randomColumns } from '../compare/chance';
import { checkable } from '../compare/counterparts';
import { judge, type Brief, type Ending } from './judge';
import { isPassedOn, leftOutOf, limitsOf } from './limits';
import { decodingOf } from './messages';
import type { ChangeWrite } from '../compare/results';
import { planFiles, tablesOf } from './script-plan';
import { sessionOf } from './statements';
import type { Agreement } from './verdict';

/** A script that is ready for Flink. */
export interface ScriptCheck {
  kind: 'script';
  /** By name, each in pieces. */
  files: Record<string, string[]>;
  judge: (ending: Ending, writes: readonly ChangeWrite[]) => Agreement;
}

export interface ScriptJob {
  /** Its replay is what Flink must give. */
  expected: Pipeline;
  /** A script with its tables' rows, which Flink runs. By default that of `expected`. */
  scripted?: Pipeline;
  /** By the name of a table that the script writes, the id of its sink in `expected`, where they differ. */
  sinks?: ReadonlyMap<string, string>;
  notes?: readonly string[];
}

/** Another script on the rows of a pipeline. A table goes by its name, and a drawn source by its id. */
export function onRowsOf(pipeline: Pipeline, script: string): Pipeline {
  const sources = pipeline.nodes
    .filter(({ type }) => type === 'source')
    .map((node): PipelineNode => ({ ...node, table: node.table ?? node.id }));
  const scripted = withScript({ ...pipeline, nodes: sources, edges: [] }, script);
  const nodes = scripted.nodes.map((node) => {
    if (node.madeUp === undefined) return node;
    // Made-up rows suit their script, so two scripts would get different ones.
    const madeUp = sources.find(({ table }) => table === node.table)?.madeUp;
    if (madeUp !== undefined) return { ...node, madeUp };
    throw new BadInput({
      message: `The other script reads a table ${String(node.table)}, for which this job has no rows.`,
    });
  });
  return { ...scripted, nodes };
}

const failsJob = (error: unknown): error is BadInput =>
  error instanceof BadInput && error.problem.failsJob === true;

/** The replay, or what it says where Flink would fail the job. */
function* replayOf(pipeline: Pipeline, loader: Loader): Work<Run | BadInput> {
  try {
    return yield* runPipeline(checkable(pipeline), loader);
  } catch (error) {
    if (failsJob(error)) return error;
    throw error;
  }
}

/** Reads on past a row that would fail the job, if Flink can be given that row's text. */
function* inputOf(scripted: Pipeline, loader: Loader): Work<RunInput> {
  const failures = new Map<string | undefined, BadInput>();
  const input = yield* prepareRun(checkable(scripted), {
    table: (source) => loader.table(source),
    *events(source) {
      try {
        return yield* loader.events(source);
      } catch (error) {
        if (!failsJob(error)) throw error;
        failures.set(source.table, error);
        return yield* loader.events({ ...source, skipUnreadable: true });
      }
    },
  });
  for (const table of tablesOf(input)) {
    const failure = failures.get(table.settings.table);
    if (failure && (table.events.table.file?.unreadable || !decodingOf(table).format)) throw failure;
  }
  return input;
}

/** Replays a job, and readies a script to be held against that. Throws `BadInput`. */
export function* scriptCheck(
  { expected, scripted = expected, sinks, notes = [] }: ScriptJob,
  loader: Loader,
): Work<ScriptCheck> {
  const script = scripted.script!;
  const { problem } = planScript(script);
  if (problem) throw new BadInput(problem);
  const replay = yield* replayOf(expected, loader);
  const input = yield* inputOf(scripted, loader);
  const [tables, session] = [tablesOf(input), sessionOf(script, isPassedOn)];
  const brief: Brief = {
    replay,
    settings: session.passed,
    graph: input.graph,
    lines: session.steps.map(([first]) => positionIn(script, first!.from).line),
    sinkFor: (table) => sinks?.get(table) ?? table,
    random: replay instanceof BadInput ? new Map() : yield* randomColumns(replay, loader),
    notes: [
      ...notes,
      ...new Set([expected, scripted].flatMap(leftOutOf)),
      ...limitsOf(input, tables, session),
    ],
  };
  const files = yield* planFiles(input, tables, session);
  return { kind: 'script', files, judge: (ending, writes) => judge(brief, ending, writes) };
}
