import { finish } from '../../../shared/base/work';
import { runPipeline } from '../../../shared/engine/run';
import { resultOf } from '../../../shared/insight/result';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';

const ROWS_SHOWN = 100;

export const command = pipelineCommand('run', 'run a pipeline, and print what reaches its sinks')
  .option('--json', 'print the whole result as JSON')
  .option('--all', `print every row of a sink, not only the first ${ROWS_SHOWN}`)
  .action((file: string, options: Overrides & { json?: boolean; all?: boolean }) =>
    withPipeline(file, options, async ({ pipeline, loader }) => {
      const run = finish(runPipeline(pipeline, loader));
      const result = resultOf(run);
      if (options.json) return printJson(result);
      const { resultLines } = await import('../result-lines');
      return print(resultLines(run, result, options.all ? Infinity : ROWS_SHOWN));
    }),
  );
