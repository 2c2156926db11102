import type { Detector } from '../../explanation/finding';
import { planScript, positionIn } from '../../sql/read';

/** What was noticed while planning the pipeline's script. */
export const scriptNotes: Detector = ({ pipeline: { script } }) =>
  script === undefined
    ? []
    : (planScript(script).plan?.notes ?? []).map(({ code, severity, message, at }) => ({
        code,
        severity,
        message: `Line ${positionIn(script, at.from).line}: ${message}`,
      }));
