import { findingsOf } from '../insight/findings';
import { runOf } from './pipelines';

/** Rows from `[event second, arrival second, key, partition]`, the last three optional. */
export const rowsAt = (...rows) =>
  rows.map(([ts, at = ts, k = 'a', p]) => ({
    ts: ts * 1000,
    at: at * 1000,
    k,
    ...(p !== undefined && { p }),
  }));

export const findingIn = (pipeline, code) =>
  findingsOf(runOf(pipeline)).find((finding) => finding.code === code);

export const sessions = (gap, more = {}) => ({ window: { kind: 'session', gap }, ...more });
