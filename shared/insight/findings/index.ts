import { memo } from '../../base/memo';
import type { Run } from '../../trace/run';
import type { Detector, Finding, Severity } from './finding';
import { fileNotices, inputNotes } from './notices';

export type { Finding, Severity } from './finding';

const DETECTORS: readonly Detector[] = [inputNotes, fileNotices];

const RANK: Record<Severity, number> = { error: 0, warning: 1, notice: 2 };

/** The gravest first. */
export const findingsOf = memo((run: Run): Finding[] =>
  DETECTORS.flatMap((detect) => detect(run)).sort((a, b) => RANK[a.severity] - RANK[b.severity]),
);
