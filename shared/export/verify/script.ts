import { BadInput, describeProblem } from '../../base/problem';
import { shorten } from '../../base/words';
import type { Work } from '../../base/work';
import { prepareRun, runPipeline } from '../../engine/run';
import type { Loader } from '../../input/loader';
import { withRunSetting } from '../../schema/edits';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';
import { withScript } from '../../sql/document';
import { planScript, positionIn } from '../../sql/read';
import type { Run } from '../../trace/reader/run';
import { testable } from '../flink';
import { agreementOf, momentOf } from './agreement';
import { doubtAbout, isPassedOn, leftOutOf, limitsOf } from './limits';
import { changesOf, resultsOf, type ChangeWrite } from './results';
import { planFiles, tablesOf } from './script-plan';
import { sessionOf } from './statements';
import type { Agreement } from './verdict';

/** How a script's run on Flink ended. */
export interface Ending {
  flink: string;
  cause?: string;
  /** The step of the session that Flink refused, or when the job failed. */
  step?: number;
  at?: number;
}

/** A script that is ready for Flink. */
export interface ScriptCheck {
  kind: 'script';
  /** By name, each in pieces. */
  files: Record<string, string[]>;
  judge(ending: Ending, writes: readonly ChangeWrite[]): Agreement;
}

export interface ScriptJob {
  /** Its replay is what Flink must give. */
  expected: Pipeline;
  /** A script with its tables' rows, which Flink runs. By default that of `expected`. */
  scripted?: Pipeline;
  /** By the name of a table that the script writes, the id of its sink in `expected`, where they differ. */
  sinks?: ReadonlyMap<string, string>;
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

const checkable = (pipeline: Pipeline): Pipeline => withRunSetting(testable(pipeline), ['faults'], undefined);

const FAILS = /Flink would fail/;

/** The replay, or what it says where Flink would fail the job. */
function* replayOf(pipeline: Pipeline, loader: Loader): Work<Run | BadInput> {
  try {
    return yield* runPipeline(checkable(pipeline), loader);
  } catch (error) {
    if (error instanceof BadInput && FAILS.test(error.problem.message)) return error;
    throw error;
  }
}

/** Reads on past the rows that would fail the job, so that Flink can be given them. */
function undaunted(loader: Loader): Loader {
  return {
    table: (source) => loader.table(source),
    *events(source) {
      try {
        return yield* loader.events(source);
      } catch (error) {
        if (!(error instanceof BadInput) || !FAILS.test(error.problem.message)) throw error;
        const events = yield* loader.events({ ...source, skipUnreadable: true });
        // A line that is no row at all cannot be handed over.
        if (events.table.file?.unreadable) throw error;
        return events;
      }
    },
  };
}

function keysOf({ nodes }: Pipeline, idOf: (name: string) => string): Map<string, string[]> {
  return new Map(
    nodes.flatMap(({ id, delivery, idFields }) =>
      delivery === 'idempotent' ? [[idOf(id), idFields as string[]]] : [],
    ),
  );
}

/** Replays a job, and readies a script to be held against that. Throws `BadInput`. */
export function* scriptCheck(
  { expected, scripted = expected, sinks }: ScriptJob,
  loader: Loader,
): Work<ScriptCheck> {
  const script = scripted.script!;
  const { problem } = planScript(script);
  if (problem) throw new BadInput(problem);
  const replay = yield* replayOf(expected, loader);
  const input = yield* prepareRun(checkable(scripted), undaunted(loader));
  const [tables, session] = [tablesOf(input), sessionOf(script, isPassedOn)];
  const files = yield* planFiles(input, tables, session);
  const notes = [...new Set([expected, scripted].flatMap(leftOutOf)), ...limitsOf(input, tables, session)];
  const idOf = (name: string): string => sinks?.get(name) ?? name;
  const keys = keysOf(scripted, idOf);

  function judge({ flink, cause, step, at }: Ending, writes: readonly ChangeWrite[]): Agreement {
    const run = replay instanceof BadInput ? undefined : replay;
    const real = resultsOf(
      writes.map((write) => ({ ...write, sink: idOf(write.sink) })),
      keys,
    );
    const compared =
      run && agreementOf(run, resultsOf(changesOf(run), keys), real, (sink) => doubtAbout(run, sink));
    if (compared && cause === undefined) return { flink, ...compared, notes };

    const { results = 0, agreed = 0, surplus = 0 } = compared ?? {};
    const frame = at === undefined ? undefined : run?.frames.upTo(at);
    const place =
      step !== undefined
        ? ` of the statement at line ${positionIn(script, session.steps[step]![0]!.from).line}`
        : frame === undefined
          ? ''
          : ` at ${momentOf(run!, at!, frame)}`;
    const { file, place: row, message } = replay instanceof BadInput ? replay.problem : { message: '' };
    const failure = {
      flink: cause && `Flink says${place}: ${shorten(cause.replace(/\s+/g, ' '), 500)}`,
      replay: run ? undefined : `The replay says: ${describeProblem({ file, place: row, message })}`,
      isRefusal: step === undefined ? undefined : true,
      frame,
    };
    return { flink, results, agreed, surplus, failure, notes };
  }
  return { kind: 'script', files, judge };
}
