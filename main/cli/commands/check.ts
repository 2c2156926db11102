import { resolve } from 'node:path';
import { Argument } from 'commander';
import { groupBy } from '../../../shared/base/group-by';
import { checkJob, type Checked } from '../check/findings';
import { checkedLines, reportAs, type Report, type Summary } from '../check/reports';
import { SharedTables } from '../check/shared-tables';
import { complain, NamedBadInput, print, printJson } from '../output';
import { formatOption, pipelineCommand, withPipeline, type Format, type Overrides } from '../pipeline';

interface Options extends Overrides {
  json?: boolean;
  format?: Format;
  fixes: boolean;
}

async function checkFile(file: string, options: Options, tables: SharedTables): Promise<Checked[]> {
  const checked = await withPipeline(
    file,
    { ...options, forgetsRows: true, tablesFor: (names) => tables.shareOf(file, names) },
    (job) => checkJob(job, options.fixes),
  );
  if (checked.some(({ finding }) => finding.severity !== 'notice')) process.exitCode ??= 1;
  return checked;
}

async function checkOne(file: string, options: Options): Promise<void> {
  const checked = await checkFile(file, options, new SharedTables(options.table ?? [], [file]));
  return options.json
    ? printJson({ findings: checked.map(({ finding }) => finding) })
    : print(checkedLines(checked));
}

async function checkAll(given: string[], options: Options, report: Report): Promise<void> {
  // Two globs may match one file.
  const files = [...groupBy(given, (file) => resolve(file)).values()].map(([file]) => file!);
  const tables = new SharedTables(options.table ?? [], files);
  const summary: Summary = { files, badInput: [], counts: { error: 0, warning: 0, notice: 0 } };
  const refuse = async (file: string | undefined, error: NamedBadInput): Promise<void> => {
    process.exitCode = 2;
    complain(error.message, error.excerpt);
    summary.badInput.push(structuredClone({ file, message: error.message }));
    await report.refused(file, error);
  };
  for (const file of files) {
    await report.start(file);
    try {
      const checked = await checkFile(file, options, tables);
      for (const { finding } of checked) summary.counts[finding.severity]++;
      await report.found(file, checked);
    } catch (error) {
      if (!(error instanceof NamedBadInput)) throw error;
      await refuse(file, error);
    }
  }
  for (const message of tables.strays()) await refuse(undefined, new NamedBadInput(message));
  await report.end(summary);
}

export const command = pipelineCommand(
  'check',
  'print the findings with their fixes; exit 1 on a warning or worse',
  new Argument('<file...>', 'pipeline files (*.tidemark.json) and Flink SQL scripts (*.sql)'),
)
  .option('--json', 'print them as JSON')
  .addOption(formatOption('one form of output for any number of files; github prints annotations'))
  .option('--no-fixes', 'rerun nothing')
  .addHelpText(
    'after',
    '\n--table NAME=FILE is for every file with that table, and --table JOB:NAME=FILE for one.',
  )
  .action((files: string[], options: Options) =>
    files.length === 1 && !options.format
      ? checkOne(files[0]!, options)
      : checkAll(files, options, reportAs(options.format ?? (options.json ? 'json' : 'text'))),
  );
