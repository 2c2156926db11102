import type { Detector, Finding } from '../../explanation/finding';
import { planScript, positionIn } from '../../sql/read';
import type { Run } from '../../trace/reader/run';

/** What was noticed while planning the pipeline's script. */
export const scriptNotes: Detector = ({ pipeline: { script } }) =>
  script === undefined
    ? []
    : (planScript(script).plan?.notes ?? []).map(({ at, ...note }) => ({
        ...note,
        line: positionIn(script, at.from).line,
      }));

/** With the line that its node came from. */
export function withLine({ pipeline: { script } }: Run, finding: Finding): Finding {
  if (script === undefined || finding.node === undefined) return finding;
  const [range] = planScript(script).plan?.drawing.ranges.get(finding.node) ?? [];
  return { ...finding, line: range && positionIn(script, range.from).line };
}
