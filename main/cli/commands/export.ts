import { InvalidArgumentError, Option } from 'commander';
import { BadInput } from '../../../shared/base/problem';
import { finish } from '../../../shared/base/work';
import { toMermaid } from '../../../shared/export/mermaid';
import { checkPipeline } from '../../../shared/graph/check';
import { writeAtomically } from '../../host/writing';
import type { SqlExporting } from '../export-sql';
import { requireApart } from '../export-targets';
import { print, write } from '../output';
import { pipelineCommand, withPipeline, type OpenPipeline, type Overrides } from '../pipeline';

const FORMATS: Record<string, (opened: OpenPipeline, options: SqlExporting) => Promise<void>> = {
  async mermaid(opened, { out }) {
    const diagram = toMermaid(opened.pipeline);
    if (out === undefined) return write([diagram]);
    await requireApart(opened, [out]);
    return writeAtomically(out, diagram);
  },
  'flink-sql': async (opened, options) => (await import('../export-sql')).exportSql(opened, options),
  async flink({ pipeline, loader }, { out }) {
    if (out === undefined)
      throw new BadInput({ message: 'A Flink project is a folder. Name it with --out.' });
    const { flinkProject } = await import('../../../shared/export/flink');
    const { files, notes } = finish(flinkProject(pipeline, loader));
    const { writeFlinkProject } = await import('../../host/flink-project');
    const kept = await writeFlinkProject(out, files);
    await print([
      `Wrote a Maven project to ${out}. Run "mvn test" there.`,
      ...(kept ? [kept] : []),
      ...notes.map((note) => `note: ${note}`),
    ]);
  },
};

const ONLY_FOR_SQL = ['connector', 'brokers', 'pipeline', 'force'] as const;

function brokers(text: string): string {
  if (text.split(',').every((broker) => /^(?:[\w.-]+|\[[\da-f:]+\]):\d+$/i.test(broker.trim()))) return text;
  throw new InvalidArgumentError('Write each as HOST:PORT, such as localhost:9092.');
}

export const command = pipelineCommand('export', 'write a pipeline in another form')
  .addOption(new Option('--to <format>', 'what to write').choices(Object.keys(FORMATS)).makeOptionMandatory())
  .option('--out <path>', 'where to write it; a diagram or a script otherwise goes to standard output')
  .addOption(
    new Option('--connector <name>', 'for flink-sql: where its tables are (default: kafka)').choices([
      'kafka',
      'filesystem',
    ]),
  )
  .option(
    '--brokers <host:port,…>',
    "for flink-sql: its tables' Kafka cluster (default: localhost:9092)",
    brokers,
  )
  .option(
    '--pipeline <file>',
    "for flink-sql: also save the script with its tables' rows, as a pipeline file",
  )
  .option('--force', 'for flink-sql: replace files that have other content')
  .action((file: string, options: Overrides & SqlExporting & { to: string }) =>
    withPipeline(file, options, (opened) => {
      const stray = ONLY_FOR_SQL.find((name) => options[name] !== undefined);
      if (stray && options.to !== 'flink-sql')
        throw new BadInput({ message: `--${stray} is only for --to flink-sql.` });
      const { graph, problems } = checkPipeline(opened.pipeline);
      if (!graph) throw new BadInput(problems[0]!);
      return FORMATS[options.to]!(opened, options);
    }),
  );
