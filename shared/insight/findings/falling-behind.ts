import { roughDuration, SECOND } from '../../base/duration';
import type { Detector } from '../../explanation/finding';
import type { GraphNode } from '../../schema/graph';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { arrivalRate, busiestLoad, paceOf } from '../health/bottleneck';
import { backpressure } from './backpressure';

/** A wait of fewer records than this is a burst, and no trend. */
const FEWEST_WAITING = 10;

/** The work that comes for a node's busiest subtask, as a share of what it can do. */
function utilisationOf(run: Run, node: GraphNode): number {
  const { started, parallelism } = run.attempts.at(-1)!;
  const [all, busiest] = [1, parallelism].map((subtasks) =>
    busiestLoad(run, node, [started, run.frames.last], subtasks),
  );
  return (arrivalRate(run, node) * (busiest! / all!) * node.cost) / SECOND;
}

/** A large buffer hides an overload from the source for as long as it takes to fill. */
export const fallingBehind: Detector = (run) => {
  if (run.graph.run.engine !== 'flink' || backpressure(run).length > 0) return [];
  const [worst] = run.graph.nodes
    .filter((node) => node.cost > 0 && run.of(node).received.length > 0)
    .map((node) => ({ node, utilisation: utilisationOf(run, node) }))
    .filter(({ utilisation }) => utilisation > 1 && utilisation < Infinity)
    .sort((a, b) => b.utilisation - a.utilisation);
  if (!worst) return [];
  const { node } = worst;
  const reader = run.of(node);
  const last = reader.reception(reader.received.length - 1);
  const behind = run.frames.at.at(last.frame) - run.arrivals[1];
  if (behind < FEWEST_WAITING * node.cost) return [];
  return [
    {
      code: 'falling-behind',
      severity: 'warning',
      node: node.id,
      message: `The job falls ever further behind, and is still at work ${roughDuration(behind)} after the last row arrived: ${paceOf(run, node, last.frame)}.`,
      frame: last.frame,
      mark: markOf(last),
    },
  ];
};
