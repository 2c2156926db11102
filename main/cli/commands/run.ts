import { BadInput } from '../../../shared/base/problem';
import { finish } from '../../../shared/base/work';
import { printedRun } from '../../../shared/insight/printed-run';
import { print, printJson } from '../output';
import { formatOption, pipelineCommand, withPipeline, type Format, type Overrides } from '../pipeline';

const ROWS_SHOWN = 100;

interface Options extends Overrides {
  json?: boolean;
  all?: boolean;
  expect?: string;
  update?: boolean;
  format?: Format;
}

export const command = pipelineCommand('run', 'run a pipeline, and print what reaches its sinks')
  .option('--json', 'print the whole result as JSON')
  .option('--all', `print every row of a sink, not only the first ${ROWS_SHOWN}, or every row that differs`)
  .option('--expect <file>', 'compare with a saved result, and print the difference; exit 1 if there is one')
  .option('--update', 'save the result in the file of --expect')
  .addOption(formatOption('the form of output; github prints the difference of --expect as annotations'))
  .action(async (file: string, options: Options) => {
    const { expect, format = options.json ? 'json' : 'text' } = options;
    if (expect) return (await import('../expect/expect')).runExpecting(file, { ...options, expect, format });
    // As when a shell variable is not set. To run on would pass without comparing anything.
    if (expect === '') throw new BadInput({ message: '--expect names no file.' });
    if (options.update || format === 'github') {
      const option = options.update ? '--update' : '--format github';
      throw new BadInput({ message: `${option} needs --expect FILE, which names the saved result.` });
    }
    return withPipeline(file, options, async ({ pipeline, loader }) => {
      const { run, result } = finish(printedRun(pipeline, loader));
      if (format === 'json') return printJson(result);
      const { resultLines } = await import('../result-lines');
      return print(resultLines(run, result, options.all ? Infinity : ROWS_SHOWN));
    });
  });
