import { Option } from 'commander';
import { BadInput } from '../../../shared/base/problem';
import { finish } from '../../../shared/base/work';
import { checkOf, type Check } from '../../../shared/export/verify';
import { projectCheck } from '../../../shared/export/verify/project';
import { describeVerdict, detailsOf, isAgreed } from '../../../shared/export/verify/verdict';
import type { Watching } from '../../flink/maven';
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

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Shows progress on a terminal. A signal takes effect once the copy of the rows has been removed. */
async function watched<T>(act: (watching: Watching) => Promise<T>): Promise<T> {
  const status = (text: string): boolean => process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
  const stopper = new AbortController();
  const stop = (signal: string): void => stopper.abort(signal);
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    return await act({
      onProgress: ({ doing, done }) => status(`${doing}${done > 0 ? ` ${Math.round(100 * done)}%` : '…'}`),
      signal: stopper.signal,
    });
  } finally {
    status('');
    for (const signal of SIGNALS) process.off(signal, stop);
    if (stopper.signal.aborted) process.kill(process.pid, stopper.signal.reason as string);
  }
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
      const script = options.script === undefined ? undefined : await scriptIn(options.script);
      const check = finish<Check>(
        options.project === undefined ? checkOf(pipeline, loader, script) : projectCheck(pipeline, loader),
      );
      const agreement = await watched((watching) => verify(check, watching, options.project));
      if (!isAgreed(agreement)) process.exitCode = 1;
      if (options.json) return printJson(agreement);
      return print([
        describeVerdict(agreement),
        ...detailsOf(agreement),
        ...agreement.notes.map((note) => `note: ${note}`),
      ]);
    }),
  );
