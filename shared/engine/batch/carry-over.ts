import type { GraphNode } from '../../schema/graph';
import type { BatchStage } from './stage';

/**
 * Runs over all history read the same rows to the same effect, so each can take up where the one before had read to.
 * That holds if all rows end in folds, by way of nodes that treat a row the same whatever follows it and whenever they run.
 */
export interface CarryOver {
  /** The nodes that go on as they were. */
  live: ReadonlySet<GraphNode>;
  /** Those whose state is saved before they fire. */
  folds: ReadonlySet<GraphNode>;
}

/** Gives the node that rules it out, if one does. `stages` go by node index. */
export function carryOverOf(stages: readonly BatchStage[]): CarryOver | GraphNode {
  const live = new Set(stages.map(({ node }) => node).filter(({ inputs }) => inputs.length === 0));
  const folds = new Set<GraphNode>();
  /** Rows that waited for the end of the reading, and would lose their place among any that did not. */
  const deferred = new Set<GraphNode>();
  for (const { node, plan, varies } of stages) {
    if (node.inputs.length === 0 && varies) return node;
    const from = node.inputs.filter((edge) => !edge.late).map((edge) => edge.from);
    const read = from.filter((each) => live.has(each));
    if (read.length === 0) continue;
    const kind = plan.carriesOver ?? (node.type.state || node.type.outputs === 'none' ? undefined : 'live');
    const isMixed = from.length > 1 && (read.length < from.length || from.some((each) => deferred.has(each)));
    if (!kind || varies || isMixed) return node;
    (kind === 'live' ? live : folds).add(node);
    if (plan.defersLeft || from.some((each) => deferred.has(each))) deferred.add(node);
  }
  return { live, folds };
}
