import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { BadInput, describeProblem } from '../../shared/base/problem';
import { withTableFile } from '../../shared/graph/source-files';
import type { Loader } from '../../shared/input/loader';
import type { Pipeline } from '../../shared/schema/pipeline';
import { ENGINES } from '../../shared/schema/run-settings';
import { EventFiles } from '../host/event-files';
import { readPipelineFile, type PipelineFile } from '../host/pipeline-file';
import { tableFile, tablesOf, withTables } from '../host/tables';
import { givenFile } from '../input/files';
import { complain, NamedBadInput } from './output';
import { standardInput } from './standard-input';

/** The options that `pipelineCommand` adds. */
export interface Overrides {
  events?: string;
  engine?: string;
  end?: string;
  table?: string[];
  /** Whether `table` may name those of another job too. */
  shared?: boolean;
  /** Whether a script with a mistake will do, as it does for the app, where it can be mended. */
  unfinished?: boolean;
  /** In place of `table`, for one job of several: its share of them, given the tables that it has. */
  tablesFor?: (names: readonly string[]) => string[];
  /** Whether its rows are let go afterwards, and not kept for another job. */
  forgetsRows?: boolean;
}

export interface OpenPipeline {
  pipeline: Pipeline;
  loader: Loader;
  /** Absolute. */
  path: string;
}

export function tableOption(): Option {
  return new Option(
    '--table <name=file>',
    "the rows of one of a script's tables; repeat it for each",
  ).argParser((text, earlier: string[] | undefined) => {
    const binding = tableFile(text);
    if (!binding) throw new InvalidArgumentError('Write it as NAME=FILE, such as orders=orders.jsonl.');
    return [...(earlier ?? []), binding];
  });
}

export type Format = 'text' | 'json' | 'github';

export function formatOption(description: string): Option {
  return new Option('--format <name>', description).choices(['text', 'json', 'github']).conflicts('json');
}

/** A command that takes a pipeline file or a script, `--table`, `--events`, `--engine` and `--end`. */
export function pipelineCommand(
  name: string,
  description: string,
  file = new Argument('<file>', 'a pipeline file (*.tidemark.json) or a Flink SQL script (*.sql)'),
): Command {
  const engines = Object.keys(ENGINES);
  return new Command(name)
    .description(description)
    .addArgument(file)
    .addOption(tableOption())
    .option(
      '--events <file>',
      "an event file, a folder of parts or - for standard input, in place of the first source's rows",
    )
    .addOption(new Option('--engine <name>', "the engine to model, in place of the file's").choices(engines))
    .addOption(
      new Option('--end <how>', 'drain, or hold: let the stream go quiet, as in production').choices([
        'drain',
        'hold',
      ]),
    );
}

const keptFiles = new EventFiles(standardInput);

const EVENT_FILE = /\.(csv|tsv|jsonl|ndjson|parquet|avro|gz|zst|zip)$/i;

async function readJob(path: string): Promise<PipelineFile> {
  try {
    return await readPipelineFile(path);
  } catch (error) {
    if (!(error instanceof BadInput && EVENT_FILE.test(path) && existsSync(path))) throw error;
    throw new BadInput({
      message:
        'This looks like rows, not a job. Give it to a script with --table NAME=FILE, or let "tidemark new" guess a pipeline for it.',
    });
  }
}

/** Opens `file` for `act`. Bad input met on the way is told with the file's name in front. */
export async function withPipeline<T>(
  file: string,
  overrides: Overrides,
  act: (opened: OpenPipeline) => T | Promise<T>,
): Promise<T> {
  let script: string | undefined;
  try {
    const path = resolve(file);
    const { pipeline, isScript, problem, replanned, declared = [] } = await readJob(path);
    script = pipeline.script;
    if (problem && (!overrides.unfinished || overrides.table)) throw new BadInput(problem);
    if (replanned)
      complain(
        `${file}: Its nodes are not the plan of its script, so the script was planned again. To edit the nodes, remove "script".`,
      );
    const bound = withTables(
      pipeline,
      overrides.tablesFor?.([...tablesOf(pipeline), ...declared]) ?? overrides.table ?? [],
      (name) => overrides.shared ?? declared.includes(name),
    );
    const files = overrides.forgetsRows ? new EventFiles(standardInput) : keptFiles;
    const loader = isScript
      ? (await import('./script')).needingFiles(files.loader(path))
      : files.loader(path);
    return await act({ pipeline: override(bound, overrides), loader, path });
  } catch (error) {
    if (!(error instanceof BadInput) || error instanceof NamedBadInput) throw error;
    const { message, excerpt } =
      script === undefined
        ? { message: describeProblem(error.problem, file), excerpt: [] }
        : (await import('./script')).inScriptWords(error.problem, script, file);
    throw new NamedBadInput(message, excerpt, error.problem);
  }
}

/** The whole path of a file that the app can open. */
export function pathToOpen(file: string, table: string[] | undefined): Promise<string> {
  return withPipeline(file, { table, unfinished: true }, ({ path }) => path);
}

function override(pipeline: Pipeline, { events, engine, end }: Overrides): Pipeline {
  const run =
    (engine ?? end) === undefined
      ? pipeline.run
      : { ...pipeline.run, ...(engine && { engine }), ...(end && { end }) };
  if (events === undefined) return { ...pipeline, run };
  const source = pipeline.nodes.find(({ type }) => type === 'source');
  if (!source) throw new BadInput({ message: 'There is no source whose rows --events could replace.' });
  return { ...withTableFile(pipeline, source.id, givenFile(events)), run };
}
