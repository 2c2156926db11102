import { memo } from '../../base/memo';
import type { Run } from '../../trace/run';
import type { Detector, Finding, Severity } from './finding';
import { duplicateEffects } from './duplicate-effects';
import { lostResults } from './lost-results';
import { noReplay } from './no-replay';
import { hotKey } from './hot-key';
import { unboundedState } from './unbounded-state';
import { estimatedArrival } from './estimated-arrival';
import { futureTimestamp } from './future-timestamp';
import { lateRecords } from './late-records';
import { mixedPartitions } from './mixed-partitions';
import { noWatermark } from './no-watermark';
import { processingTimeWindow } from './processing-time-window';
import { quietStream, waitingRows } from './quiet-stream';
import { racingPartition } from './racing-partition';
import { splitSession } from './split-session';
import { staleRows } from './stale-rows';
import { stalledPartition } from './stalled-partition';
import { fileNotices, inputNotes } from './notices';

export type { Finding, Severity } from './finding';

/** Causes come before their symptoms, and keep that order within a severity. */
const DETECTORS: readonly Detector[] = [
  inputNotes,
  noWatermark,
  futureTimestamp,
  mixedPartitions,
  stalledPartition,
  lateRecords,
  splitSession,
  staleRows,
  processingTimeWindow,
  racingPartition,
  quietStream,
  waitingRows,
  estimatedArrival,
  duplicateEffects,
  lostResults,
  noReplay,
  hotKey,
  unboundedState,
  fileNotices,
];

const RANK: Record<Severity, number> = { error: 0, warning: 1, notice: 2 };

/** The gravest first. */
export const findingsOf = memo((run: Run): Finding[] =>
  DETECTORS.flatMap((detect) => detect(run)).sort((a, b) => RANK[a.severity] - RANK[b.severity]),
);
