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

/** A keyed left and right stream into one node `node`, then sink `out`. */
export function twoSided(left, right, node, run = {}) {
  const side = (id, events) => [
    { id, type: 'source', events, eventTime: 'ts', arrivalTime: 'at' },
    { id: `${id}-wm`, type: 'watermark' },
    { id: `${id}-key`, type: 'keyBy', field: 'k' },
  ];
  const wires = (id) => [
    { from: id, to: `${id}-wm` },
    { from: `${id}-wm`, to: `${id}-key` },
    { from: `${id}-key`, to: 'node', input: id },
  ];
  return {
    version: 1,
    run,
    nodes: [
      ...side('left', left),
      ...side('right', right),
      { id: 'node', ...node },
      { id: 'out', type: 'sink' },
    ],
    edges: [...wires('left'), ...wires('right'), { from: 'node', to: 'out' }],
  };
}
