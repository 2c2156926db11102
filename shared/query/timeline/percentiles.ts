import type { Sampler } from './sampler';
import { strideFor, type Range } from './viewport';

const SAMPLE = 8192;

/** The delay that half of some rows are within, and 99 in 100. */
export interface Percentiles {
  median: number;
  p99: number;
  /** Whether there were too many rows to read all. */
  sampled: boolean;
}

/** Of the finite delays; undefined if there is none. */
export function percentilesOf(rows: Range, delaysIn: Sampler): Percentiles | undefined {
  const stride = strideFor(rows, SAMPLE);
  const delays = new Float64Array(delaysIn(rows, stride).filter(Number.isFinite)).sort();
  const within = (share: number): number => delays[Math.ceil(share * delays.length) - 1]!;
  if (delays.length === 0) return undefined;
  return { median: within(0.5), p99: within(0.99), sampled: stride > 1 };
}
