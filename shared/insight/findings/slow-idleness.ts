import { formatDuration } from '../../base/duration';
import { capitalise } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { idleAfterOf, laneName, lanesInto, trafficOf, type Lane } from '../../query/lanes';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import {
  aboutHold,
  hasGap,
  PATIENCE,
  reachOfNode,
  stallUntil,
  watermarkReaders,
  type HeldStall,
} from './stalls';

/** A lane's longest time without a record, the one that the input ends in included. */
function longestSilence(run: Run, lane: Lane): { from: number; to: number } {
  const traffic = trafficOf(run, lane);
  let [from, longest] = [run.arrivals[0], { from: 0, to: 0 }];
  for (let index = 0; index <= traffic.length; index++) {
    const to = index < traffic.length ? traffic.at(index) : run.arrivals[1];
    if (to - from > longest.to - longest.from) longest = { from, to };
    from = to;
  }
  return longest;
}

/** The longest that a lane held a node back while it waited to go idle, if that was too long. */
export function slowIdlenessAt(
  run: Run,
  node: GraphNode,
): (HeldStall & { lane: Lane; from: number }) | undefined {
  const limit = PATIENCE * reachOfNode(node);
  const isSlow = (lane: Lane): boolean => idleAfterOf(lane) > limit && idleAfterOf(lane) < Infinity;
  const lanes = lanesInto(run, node);
  const stalls = (lanes.length > 1 ? lanes.filter(isSlow) : []).flatMap((lane) => {
    if (!hasGap(run, lane, limit)) return [];
    const { from, to } = longestSilence(run, lane);
    const stall = stallUntil(run, node, lane, Math.min(to, from + idleAfterOf(lane)), isSlow);
    return stall && stall.held > limit ? { ...stall, lane, from } : [];
  });
  return stalls.sort((a, b) => b.held - a.held)[0];
}

export const slowIdleness: Detector = (run) =>
  watermarkReaders(run).flatMap((node) => {
    const stall = slowIdlenessAt(run, node);
    if (!stall) return [];
    const { lane, from } = stall;
    const start = `${capitalise(laneName(run, lane))} was silent from ${namingOf(run).time(from)} on and goes idle only after ${formatDuration(idleAfterOf(lane))}, so it held back`;
    return { code: 'slow-idleness', severity: 'warning', ...aboutHold(node, stall, start) };
  });
