import { finish, type Progress } from '../../../shared/base/work';
import { flinkProject } from '../../../shared/export/flink';
import { describeVerdict } from '../../../shared/export/flink/verdict';
import { verify } from '../../flink/verify';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';

export const command = pipelineCommand(
  'verify',
  'run the exported job on a local Flink cluster, and compare it with the replay',
)
  .option('--project <folder>', 'a project exported earlier, to check in place of a fresh export')
  .option('--json', 'print the outcome as JSON')
  .action((file: string, options: Overrides & { project?: string; json?: boolean }) =>
    withPipeline(file, options, async ({ pipeline, loader }) => {
      const status = (text: string): boolean =>
        process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
      const onProgress = ({ doing, done }: Progress): boolean =>
        status(`${doing}${done > 0 ? ` ${Math.round(100 * done)}%` : '…'}`);
      const agreement = await verify(finish(flinkProject(pipeline, loader)), {
        folder: options.project,
        onProgress,
      }).finally(() => status(''));
      if (agreement.difference) process.exitCode = 1;
      if (options.json) return printJson(agreement);
      return print([
        describeVerdict(agreement),
        ...(agreement.difference ? [agreement.difference.message] : []),
        ...agreement.notes.map((note) => `note: ${note}`),
      ]);
    }),
  );
