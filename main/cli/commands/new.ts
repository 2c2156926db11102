import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { CHANGELOGS } from '../../../shared/input/changelog/settings';
import { Command, Option } from 'commander';
import { attempt, BadInput, type Problem } from '../../../shared/base/problem';
import { list } from '../../../shared/base/words';
import { masked } from '../../../shared/graph/secrets';
import { finish } from '../../../shared/base/work';
import { previewImport } from '../../../shared/insight/import-preview';
import { serialisePipeline } from '../../../shared/graph/file';
import { checkPipeline } from '../../../shared/graph/check';
import { withFiles } from '../../../shared/graph/source-files';
import { FORMAT_NAMES } from '../../../shared/input/file-settings';
import { sourceSettings } from '../../../shared/input/source-settings';
import type { Pipeline } from '../../../shared/schema/pipeline';
import { readSettings } from '../../../shared/schema/read-settings';
import { writeAtomically } from '../../host/writing';
import { EventFiles } from '../../host/event-files';
import { isScriptFile } from '../../host/pipeline-file';
import { givenFile, STANDARD_INPUT } from '../../input/files';
import { complain, printableJson, write } from '../output';
import { tableOption, withPipeline } from '../pipeline';
import { standardInput } from '../standard-input';

interface Options {
  out?: string;
  key?: string;
  changelog?: string;
  table?: string[];
}

type Guessing = Omit<Options, 'out' | 'table'>;

/** There is no pipeline file yet, so a remedy is one of this command's options. */
function withFlag(problem: Problem): Problem {
  const { remedy, inFile: message = problem.message } = problem;
  const flag = command.options.find((option) => option.attributeName() === remedy?.setting[0])?.long;
  if (!remedy || !flag) return problem;
  const ways = remedy.values.map((value) => (value === true ? flag : `${flag} ${value}`));
  return { ...problem, inFile: `${message} Add ${list(ways, 'or')}.`, remedy: undefined };
}

function guessed(events: string, out: string | undefined, { key, ...given }: Guessing): Pipeline {
  const source = given.changelog === 'none' ? { ...given, changelog: null } : given;
  // What is printed may be saved anywhere, so it names the events by their whole path.
  const file = out === undefined ? givenFile(events) : fromFolderOf(out, events);
  const loader = new EventFiles(standardInput).loader(resolve(out ?? 'pipeline'));
  const preview = attempt(() => finish(previewImport({ loader }, { source: { file, ...source }, key })));
  if (preview instanceof BadInput) throw new BadInput(withFlag(preview.problem));
  const { pipeline, problem, fields, notes } = preview;
  if (!pipeline) throw new BadInput({ file, ...withFlag(problem!) });
  const { problems } = checkPipeline(pipeline, new Map([[pipeline.nodes[0]!.id, fields]]));
  if (problems[0]) throw new BadInput({ file, message: problems[0].message });
  for (const note of notes) complain(note);
  if (file === STANDARD_INPUT)
    complain(
      'The pipeline reads standard input too. Pipe the events to each command, or name a file with --events.',
    );
  return pipeline;
}

function planned(
  script: string,
  table: string[] | undefined,
  out: string | undefined,
  guessing: Guessing,
): Promise<Pipeline> {
  return withPipeline(script, { table }, ({ pipeline, loader }) => {
    if (Object.keys(guessing).length > 0)
      throw new BadInput({
        message: 'A script says how its rows are read, so it takes only --table and --out.',
      });
    for (const node of pipeline.nodes.filter(({ type }) => type === 'source')) {
      const { parsed, problems } = readSettings(sourceSettings, node);
      if (!parsed) throw new BadInput({ ...problems[0]!, node: node.id });
      finish(loader.table(parsed));
    }
    if (masked(pipeline.script!) !== pipeline.script)
      complain("The script's secrets are masked in the pipeline.");
    return out === undefined ? pipeline : withFiles(pipeline, (file) => fromFolderOf(out, file));
  });
}

function fromFolderOf(out: string, file: string): string {
  const path = givenFile(file);
  return path === STANDARD_INPUT ? path : relative(dirname(resolve(out)), path) || '.';
}

/** A comma stands between a date and a clock. */
const timeFields = (names: string): string | string[] =>
  /^[^,]+,[^,]+$/.test(names) ? names.split(',') : names;

/** Every other option is the source setting of the same name. */
export const command = new Command('new')
  .description('guess a pipeline from an event file, or plan a Flink SQL script, and print it')
  .argument(
    '<events>',
    'CSV, JSON, Parquet, Avro or a Kafka dump, packed or not; a folder of parts; - for standard input; or a script (*.sql)',
  )
  .addOption(tableOption())
  .option('--out <file>', 'write it to this new file')
  .addOption(new Option('--format <format>', 'in place of the guess').choices(Object.keys(FORMAT_NAMES)))
  .option('--encoding <name>', 'in place of the guess, such as windows-1250')
  .option('--rows-in <field>', 'the field that holds the rows, or . for the objects as they are')
  .option('--event-time <field>', 'in place of the guess; a date and a clock as DATE,CLOCK', timeFields)
  .option('--arrival-time <field>', 'in place of the guess', timeFields)
  .option('--partition <field>', 'in place of the guess')
  .option('--key <field>', 'in place of the guess')
  .addOption(
    new Option('--changelog <format>', 'in place of the guess').choices([...Object.keys(CHANGELOGS), 'none']),
  )
  .option('--primary-key <fields>', 'of a changelog, separated by commas', (names) => names.split(','))
  .option('--topics <names>', "of a changelog's dump, read only these", (names) => names.split(','))
  .option('--normalize', "take a changelog's old rows from each key's last message")
  .option('--static', 'read it as a table with no time')
  .option('--time-format <format>', 'such as seconds, day-first or month-first')
  .option('--time-zone <zone>', 'the zone of times that name none')
  .option('--skip-unreadable', 'count unreadable rows and go on')
  .action(async (events: string, { out, table, ...guessing }: Options) => {
    if (out !== undefined && existsSync(out))
      throw new BadInput({
        file: out,
        message: 'This file exists. Choose another name, or remove it first.',
      });
    const pipeline = isScriptFile(events)
      ? await planned(events, table, out, guessing)
      : guessed(events, out, guessing);
    await (out === undefined
      ? write([printableJson(serialisePipeline(pipeline))])
      : writeAtomically(out, serialisePipeline(pipeline)));
  });
