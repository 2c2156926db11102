import { finish } from '../../../shared/base/work';
import { runPipeline } from '../../../shared/engine/run';
import { describeEdit } from '../../../shared/graph/edit-words';
import { findingsOf } from '../../../shared/insight/findings';
import { fixesFor } from '../../../shared/insight/fixes';
import { printedFinding } from '../../../shared/insight/result';
import { editsBesideScript } from '../../../shared/sql/held';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';
import { findingLines } from '../result-lines';

export const command = pipelineCommand(
  'check',
  'print the findings with their fixes; exit 1 on a warning or worse',
)
  .option('--json', 'print them as JSON')
  .option('--no-fixes', 'rerun nothing')
  .action((file: string, options: Overrides & { json?: boolean; fixes: boolean }) =>
    withPipeline(file, options, ({ pipeline, loader }) => {
      const run = finish(runPipeline(pipeline, loader));
      const findings = findingsOf(run).map((finding) => {
        const fixes = options.fixes ? finish(fixesFor(run, finding, loader)) : [];
        return {
          ...printedFinding(finding),
          fixes: fixes.map(({ title, gain, cost, edits, diff }) => ({ title, gain, cost, edits, diff })),
        };
      });
      if (findings.some(({ severity }) => severity !== 'notice')) process.exitCode = 1;
      if (options.json) return printJson({ findings });
      const lines = findings.flatMap((finding) => [
        ...findingLines([finding]),
        ...finding.fixes.flatMap(({ title, gain, cost, edits, diff = [] }) => [
          `  fix: ${title} ${gain}. Cost: ${cost}.`,
          ...diff.map(({ change, line, text }) => `    ${String(line).padStart(4)} ${change} ${text}`),
          ...editsBesideScript(pipeline, edits).map((edit) => `    - ${describeEdit(edit)}`),
        ]),
      ]);
      return print(lines.length > 0 ? lines : ['No findings.']);
    }),
  );
