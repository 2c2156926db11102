import { finish } from '../../../shared/base/work';
import { runPipeline } from '../../../shared/engine/run';
import type { Finding } from '../../../shared/explanation/finding';
import { describeEdit } from '../../../shared/graph/edit-words';
import { findingsOf } from '../../../shared/insight/findings';
import { findingsWithFixes } from '../../../shared/insight/fixes';
import { printedFinding } from '../../../shared/insight/result';
import { editsBesideScript } from '../../../shared/sql/held';
import type { OpenPipeline } from '../pipeline';

export interface Checked {
  /** As the JSON has it. */
  finding: ReturnType<typeof printedFinding> & { fixes: object[] };
  column: Finding['column'];
  fixLines: string[];
}

/** A job's findings with their fixes. They are copies, since a slice of a file's text would keep all of it in memory. */
export function checkJob({ pipeline, loader }: OpenPipeline, withFixes: boolean): Checked[] {
  const found = withFixes
    ? finish(findingsWithFixes(pipeline, loader))
    : findingsOf(finish(runPipeline(pipeline, loader))).map((finding) => ({ finding, fixes: [] }));
  return found.map(({ finding, fixes }) => {
    return structuredClone({
      finding: {
        ...printedFinding(finding),
        fixes: fixes.map(({ title, gain, cost, edits, diff }) => ({ title, gain, cost, edits, diff })),
      },
      column: finding.column,
      fixLines: fixes.flatMap(({ title, gain, cost, edits, diff = [] }) => [
        `  fix: ${title} ${gain}. Cost: ${cost}.`,
        ...diff.map(({ change, line, text }) => `    ${String(line).padStart(4)} ${change} ${text}`),
        ...editsBesideScript(pipeline, edits).map((edit) => `    - ${describeEdit(edit)}`),
      ]),
    });
  });
}
