import { plainText } from '../../../shared/base/sentence';
import { finish } from '../../../shared/base/work';
import { reprocess } from '../../../shared/insight/reprocess';
import { comparedLines, printedRow } from '../comparison-lines';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';

export const command = pipelineCommand(
  'reprocess',
  'play out the replay, savepoint or batch layer that is saved with a pipeline',
)
  .option('--json', 'print the outcome as JSON')
  .action((file: string, options: Overrides & { json?: boolean }) =>
    withPipeline(file, options, ({ pipeline, loader }) => {
      const { sentences, columns, rows, results, differing, uncompared } = finish(
        reprocess({ loader, hold: () => {} }, { pipeline, tickets: [0, 1] }),
      );
      const summary = sentences.map(plainText);
      return options.json
        ? printJson({ summary, columns, results, differing, uncompared, rows: rows.map(printedRow) })
        : print([...summary, ...comparedLines(columns, { results, differing, uncompared, rows })]);
    }),
  );
