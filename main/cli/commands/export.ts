import { Option } from 'commander';
import { BadInput } from '../../../shared/base/problem';
import { finish } from '../../../shared/base/work';
import { toMermaid } from '../../../shared/export/mermaid';
import { checkPipeline } from '../../../shared/graph/check';
import { writeAtomically } from '../../host/disk';
import { print, write } from '../output';
import { pipelineCommand, withPipeline, type OpenPipeline, type Overrides } from '../pipeline';

/** `out` is the value of `--out`. */
const FORMATS: Record<string, (opened: OpenPipeline, out: string | undefined) => Promise<void>> = {
  mermaid: ({ pipeline }, out) =>
    out === undefined ? write([toMermaid(pipeline)]) : writeAtomically(out, toMermaid(pipeline)),
  async flink({ pipeline, loader }, out) {
    if (out === undefined)
      throw new BadInput({ message: 'A Flink project is a folder. Name it with --out.' });
    const { flinkProject } = await import('../../../shared/export/flink');
    const { files, notes } = finish(flinkProject(pipeline, loader));
    const { SET_ASIDE, writeFlinkProject } = await import('../../host/flink-project');
    const stale = await writeFlinkProject(out, files);
    await print([
      `Wrote a Maven project to ${out}. Run "mvn test" there.`,
      ...(stale > 0 ? [`Moved the classes that only the earlier export needed to ${SET_ASIDE}.`] : []),
      ...notes.map((note) => `note: ${note}`),
    ]);
  },
};

export const command = pipelineCommand('export', 'write a pipeline in another form')
  .addOption(new Option('--to <format>', 'what to write').choices(Object.keys(FORMATS)).makeOptionMandatory())
  .option('--out <path>', 'where to write it; a diagram otherwise goes to standard output')
  .action((file: string, options: Overrides & { to: string; out?: string }) =>
    withPipeline(file, options, (opened) => {
      const { graph, problems } = checkPipeline(opened.pipeline);
      if (!graph) throw new BadInput(problems[0]!);
      return FORMATS[options.to]!(opened, options.out);
    }),
  );
