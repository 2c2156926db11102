import { Option } from 'commander';
import { BadInput } from '../../../shared/base/problem';
import { finish, type Progress } from '../../../shared/base/work';
import { checkOf } from '../../../shared/export/verify';
import { projectCheck } from '../../../shared/export/verify/project';
import { describeVerdict, detailsOf, isAgreed } from '../../../shared/export/verify/verdict';
import { verifyProject } from '../../flink/project';
import { verify } from '../../flink/verify';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';

/** A mistake in it is told by its own name and line. */
function scriptIn(file: string): Promise<string> {
  return withPipeline(file, {}, ({ pipeline: { script } }) => {
    if (script === undefined) throw new BadInput({ message: '--script takes a Flink SQL script (*.sql).' });
    return script;
  });
}

export const command = pipelineCommand(
  'verify',
  'run the script or the exported job on a local Flink cluster, and compare it with the replay',
)
  .option('--project <folder>', 'a project exported earlier, to check in place of a fresh export')
  .addOption(
    new Option('--script <file>', 'another script for Flink to run on the same rows').conflicts('project'),
  )
  .option('--json', 'print the outcome as JSON')
  .action((file: string, options: Overrides & { project?: string; script?: string; json?: boolean }) =>
    withPipeline(file, options, async ({ pipeline, loader }) => {
      const status = (text: string): boolean =>
        process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
      const onProgress = ({ doing, done }: Progress): boolean =>
        status(`${doing}${done > 0 ? ` ${Math.round(100 * done)}%` : '…'}`);
      const script = options.script === undefined ? undefined : await scriptIn(options.script);
      const agreement = await (
        options.project === undefined
          ? verify(finish(checkOf(pipeline, loader, script)), { onProgress })
          : verifyProject(finish(projectCheck(pipeline, loader)), { onProgress }, options.project)
      ).finally(() => status(''));
      if (!isAgreed(agreement)) process.exitCode = 1;
      if (options.json) return printJson(agreement);
      return print([
        describeVerdict(agreement),
        ...detailsOf(agreement),
        ...agreement.notes.map((note) => `note: ${note}`),
      ]);
    }),
  );
