import type { Detector } from '../../explanation/finding';
import { statefulBehaviourOf } from '../../nodes/behaviours';

// The findings that a node's own type has the last word on.

export const ownFindings: Detector = (run) =>
  run.graph.nodes.flatMap((node) => statefulBehaviourOf(node)?.advisor.findings(run, node) ?? []);

export const unboundedState: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    // A batch starts from nothing each time.
    if (run.graph.run.engine === 'batch' || run.of(node).entries.length === 0) return [];
    const verdict = statefulBehaviourOf(node)!.advisor.unboundedState(run, node);
    return verdict ? { code: 'unbounded-state', node: node.id, ...verdict } : [];
  });
