import { memo } from '../../base/memo';
import type { Run } from '../../trace/run';
import type { Detector, Finding, Severity } from './finding';
import { duplicateEffects } from './duplicate-effects';
import { lostResults } from './lost-results';
import { noReplay } from './no-replay';
import { hotKey } from './hot-key';
import { unboundedState } from './unbounded-state';
import { fileNotices, inputNotes } from './notices';

export type { Finding, Severity } from './finding';

const DETECTORS: readonly Detector[] = [
  duplicateEffects,
  lostResults,
  noReplay,
  hotKey,
  unboundedState,
  inputNotes,
  fileNotices,
];

const RANK: Record<Severity, number> = { error: 0, warning: 1, notice: 2 };

/** The gravest first. */
export const findingsOf = memo((run: Run): Finding[] =>
  DETECTORS.flatMap((detect) => detect(run)).sort((a, b) => RANK[a.severity] - RANK[b.severity]),
);
