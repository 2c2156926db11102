import type { EdgeChange, NodeChange } from '@xyflow/react';
import { useMemo } from 'react';
import { edgeKey, nameOf } from '../../shared/schema/pipeline';
import { edgeRouting } from '../../shared/graph/wiring';
import { nodeType } from '../../shared/nodes/types';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { select, useView } from '../state/view';
import { dragNodes } from './dragging';
import { NODE_SIZE, placed } from './layout';
import type { FlowNode } from './NodeCard';
import type { FlowEdge } from './Wire';

/** The document as React Flow wants it. `targeted` is the key of the edge that a drop would land on. */
export function useElements(targeted: string | undefined): { nodes: FlowNode[]; edges: FlowEdge[] } {
  const pipeline = placed(useDocument((state) => state.pipeline));
  const selectedNodes = useView((view) => view.nodes);
  const selectedEdges = useView((view) => view.edges);
  const problems = useChecked((checked) => checked.problems);
  return useMemo(() => {
    const routing = edgeRouting(pipeline);
    const nodes = pipeline.nodes.map((node): FlowNode => ({
      id: node.id,
      type: 'card',
      position: node.position!,
      data: { node },
      selected: selectedNodes.includes(node.id),
      ariaLabel: `${nameOf(node)}, ${nodeType(node.type)?.title ?? node.type} node`,
      measured: NODE_SIZE,
      ...NODE_SIZE,
    }));
    const edges = pipeline.edges.map((edge, index): FlowEdge => {
      const id = edgeKey(edge);
      const broken = problems.some((problem) => problem.edge === index);
      return {
        id,
        type: 'wire',
        source: edge.from,
        target: edge.to,
        sourceHandle: edge.output ?? 'out',
        targetHandle: edge.input ?? 'in',
        selected: selectedEdges.includes(id),
        ariaLabel: `Edge from ${edge.from} to ${edge.to}`,
        data: { hashed: routing[index] === 'hashed', broken, targeted: id === targeted },
      };
    });
    return { nodes, edges };
  }, [pipeline, selectedNodes, selectedEdges, problems, targeted]);
}

function afterChanges(
  selected: readonly string[],
  changes: Iterable<NodeChange | EdgeChange>,
): readonly string[] {
  for (const change of changes) {
    if (change.type !== 'select' || selected.includes(change.id) === change.selected) continue;
    selected = change.selected ? [...selected, change.id] : selected.filter((id) => id !== change.id);
  }
  return selected;
}

export function onNodesChange(changes: Iterable<NodeChange>): void {
  const { nodes, edges } = useView.getState();
  const selected = afterChanges(nodes, changes);
  if (selected !== nodes) select(selected, edges);
  const moves = [...changes].flatMap((change) =>
    change.type === 'position' && change.position && change.dragging
      ? [[change.id, change.position] as const]
      : [],
  );
  if (moves.length > 0) dragNodes(new Map(moves));
}

export function onEdgesChange(changes: Iterable<EdgeChange>): void {
  const { nodes, edges } = useView.getState();
  const selected = afterChanges(edges, changes);
  if (selected !== edges) select(nodes, selected);
}
