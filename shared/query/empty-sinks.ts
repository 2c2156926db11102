import { deliveriesOf, isVisible } from '../nodes/sink/deliveries';
import type { GraphNode } from '../schema/graph';
import type { Run } from '../trace/reader/run';

/** Whether a reader outside sees nothing in a sink when the run is over. */
export function isEmpty(run: Run, sink: GraphNode): boolean {
  const deliveries = deliveriesOf(run, sink);
  return !deliveries.shown.some((_, write) => isVisible(deliveries, write, run.frames.last));
}

/** Whether all that can reach a node comes by some late output. */
export function takesOnlyLate({ inputs }: GraphNode): boolean {
  return inputs.length > 0 && inputs.every(({ from, late }) => late || takesOnlyLate(from));
}

/** A late output's sink is meant to be empty, and is not among them. */
export function emptySinksOf(run: Run): GraphNode[] {
  return run.graph.nodes.filter(
    (node) => node.type.outputs === 'none' && !takesOnlyLate(node) && isEmpty(run, node),
  );
}
