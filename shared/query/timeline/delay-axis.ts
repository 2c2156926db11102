import { SECOND } from '../../base/duration';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { lagsOf } from './lag';
import { rowsOf } from './rows';
import { sampleOf, type DelayAxis } from './viewport';

/** Below this share of the delays on one side of zero, the scale turns linear. A few tiny ones then add no decades. */
const KNEE_SHARE = 0.02;

function kneeOf(sizes: readonly number[]): number | undefined {
  const sorted = new Float64Array(sizes.filter((size) => size > 0)).sort();
  return sorted.length > 0 ? Math.max(1, sorted[Math.floor(sorted.length * KNEE_SHARE)]! / 2) : undefined;
}

/** An axis with room for every row's delay at a node, and for its watermark's lag. */
export function delayAxisOf(run: Run, node: GraphNode): DelayAxis {
  const { all } = rowsOf(run, node, undefined);
  const { least, most } = all.delays.within([0, all.length]);
  const sample = sampleOf([0, all.length], 2000).map((place) => all.delay(place));
  const delays = [least, most, ...sample, ...lagsOf(run, node)].filter(Number.isFinite);
  const [from, to] = delays.length > 0 ? [Math.min(...delays), Math.max(...delays)] : [0, 0];
  return {
    range: [from, to > from ? to : from + SECOND],
    knees: [kneeOf(delays.map((delay) => -delay)) ?? SECOND, kneeOf(delays) ?? SECOND],
  };
}
