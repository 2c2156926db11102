import type { Run } from '../trace/run';

export interface Metrics {
  /** Rereads included. */
  recordsRead: number;
  tombstones: number;
  skippedRows: number;
}

export function metricsOf(run: Run): Metrics {
  const metrics = { recordsRead: 0, tombstones: 0, skippedRows: 0 };
  for (const [node, events] of run.sources) {
    metrics.recordsRead += run.logs[node]!.taken.frame.length;
    metrics.tombstones += events.table.tombstones;
    metrics.skippedRows += events.skipped;
  }
  return metrics;
}
