import { findingsOf } from '../insight/findings';
import { chain, rowsSource, runOf } from './pipelines';

/** Rows of key `a` that happen and arrive at these seconds. */
export const rowsAt = (...seconds) => seconds.map((s) => ({ ts: s * 1000, at: s * 1000, k: 'a' }));

export const crashAt = (second, downFor = 1, more = {}) => ({
  kind: 'crash',
  at: second * 1000,
  downFor: downFor * 1000,
  ...more,
});

/** Source `in` wired straight to sink `out`. */
export const direct = (events, sink = {}, run = {}, source = {}) =>
  chain([rowsSource(events, source), { id: 'out', type: 'sink', ...sink }], run);

export const findingsFor = (pipeline, code) =>
  findingsOf(runOf(pipeline)).filter((finding) => finding.code === code);
