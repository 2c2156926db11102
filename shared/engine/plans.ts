import { BadInput } from '../base/problem';
import { behaviourOf } from '../nodes/behaviours';
import { isSetAside, PASSES_ON } from '../nodes/materializer';
import type { Planning, Plans, Refusal } from '../operator/plan';
import type { GraphNode } from '../schema/graph';
import type { Engine } from '../schema/run-settings';
import type { RunInput } from '../trace/run-input';
import { asCast } from './rehearsal';

/** How many records a node is sure to emit. */
function sureToEmit(input: RunInput, node: GraphNode): number {
  const rows = input.sources.get(node.index)?.order.length;
  return rows ?? (node.type.passes === 'some' ? 0 : sureToReach(input, node));
}

function sureToReach(input: RunInput, { inputs }: GraphNode): number {
  return inputs.reduce((sum, { from }) => sum + sureToEmit(input, from), 0);
}

/** How an engine runs each node, by its index. Throws `BadInput` for the first that it cannot run. */
export function plansFor<E extends Engine>(engine: E, input: RunInput): Plans[E][] {
  return input.graph.nodes.map((node) => {
    if (isSetAside(node, engine)) return PASSES_ON as Plans[E];
    const planner = behaviourOf(node).operators[engine] as (
      node: GraphNode,
      job: Planning,
    ) => Plans[E] | Refusal;
    const plan = planner(node, {
      run: input.graph.run,
      get sureRecords() {
        return sureToReach(input, node);
      },
    });
    if ('message' in plan) throw new BadInput({ node: node.id, ...plan });
    return asCast(input, node, plan);
  });
}
