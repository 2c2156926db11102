import type { Detector, Finding } from '../../explanation/finding';
import { planScript, positionIn, rangeOf } from '../../sql/read';
import type { Run } from '../../trace/reader/run';

/** What was noticed while planning the pipeline's script. */
export const scriptNotes: Detector = ({ pipeline: { script } }) =>
  script === undefined
    ? []
    : (planScript(script).plan?.notes ?? []).map(({ at, ...note }) => ({
        ...note,
        line: positionIn(script, at.from).line,
      }));

/** With the line that its node or column came from. */
export function withLine({ pipeline: { script } }: Run, finding: Finding): Finding {
  const range = script === undefined || finding.line ? undefined : rangeOf(script, finding);
  return range ? { ...finding, line: positionIn(script!, range.from).line } : finding;
}
