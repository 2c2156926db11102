import { SECOND } from '../../base/duration';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { lagsOf } from './lag';
import { rowsOf } from './rows';
import { sampleOf, type DelayAxis } from './viewport';

/** Below this share of the delays on one side of the origin, the scale turns linear. A few tiny ones then add no decades. */
const KNEE_SHARE = 0.02;

function kneeOf(sizes: readonly number[]): number | undefined {
  const sorted = new Float64Array(sizes.filter((size) => size > 0)).sort();
  return sorted.length > 0 ? Math.max(1, sorted[Math.floor(sorted.length * KNEE_SHARE)]! / 2) : undefined;
}

/** From zero, a log scale would put delays that are all much alike on one line. */
function originOf(sample: readonly number[]): number {
  const sorted = new Float64Array(sample.filter(Number.isFinite)).sort();
  const [least = 0, most = 0] = [KNEE_SHARE, 0.9].map((share) => sorted[Math.floor(sorted.length * share)]);
  return most > least && most - least < Math.abs(least) / 4 ? least : 0;
}

/** An axis with room for every row's delay at a node, and for its watermark's lag. */
export function delayAxisOf(run: Run, node: GraphNode): DelayAxis {
  const { all } = rowsOf(run, node, undefined);
  const { least, most } = all.delays.within([0, all.length]);
  const sample = sampleOf([0, all.length], 2000).map((place) => all.delay(place));
  const delays = [least, most, ...sample, ...lagsOf(run, node)].filter(Number.isFinite);
  const [from, to] = delays.length > 0 ? [Math.min(...delays), Math.max(...delays)] : [0, 0];
  const origin = originOf(sample);
  const kneeOn = (side: number): number => kneeOf(delays.map((delay) => side * (delay - origin))) ?? SECOND;
  return {
    range: [from, to > from ? to : from + SECOND],
    origin,
    knees: [kneeOn(-1), kneeOn(1)],
  };
}
