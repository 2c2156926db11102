import { checkPipeline } from '../../shared/graph/check';
import { edgeInto, freshNode, withAdded } from '../../shared/graph/graph-edits';
import { whyNotConnect } from '../../shared/graph/wiring';
import { NODE_TYPES } from '../../shared/nodes/types';
import type { NodeType } from '../../shared/schema/node-type';
import type { Pipeline, PipelineEdge, PipelineNode } from '../../shared/schema/pipeline';
import { SIDES } from '../../shared/schema/stream';

/** A wire that has only one end yet: at an output, or at an input. */
export type LooseWire = Pick<PipelineEdge, 'from' | 'output'> | Pick<PipelineEdge, 'to' | 'input'>;

/** The edge that it becomes with its loose end at a node. */
export function edgeWith(pipeline: Pipeline, wire: LooseWire, node: PipelineNode): PipelineEdge {
  return 'from' in wire ? edgeInto(pipeline, wire, node) : { from: node.id, ...wire };
}

export function withNodeAtEnd(pipeline: Pipeline, wire: LooseWire, node: PipelineNode): Pipeline {
  return withAdded(pipeline, { nodes: [node], edges: [edgeWith(pipeline, wire, node)] });
}

/** Why a new node cannot take what a wire carries, whatever its settings. */
function whyNotTake(
  pipeline: Pipeline,
  wire: LooseWire,
  node: PipelineNode,
  type: NodeType,
): string | undefined {
  if (!('from' in wire)) return undefined;
  // With the wire on both sides, the one that is still to be wired is no problem.
  const edges = (type.inputs === 'sides' ? SIDES : [undefined]).map((input) => ({
    ...wire,
    to: node.id,
    input,
  }));
  const { problems } = checkPipeline(withAdded(pipeline, { nodes: [node], edges }));
  return problems.find((problem) => problem.node === node.id && !problem.setting)?.message;
}

/** The types of which a new node could take the loose end. If there is none, the reason. */
export function typesThatFit(pipeline: Pipeline, wire: LooseWire): NodeType[] | string {
  const obstacles = NODE_TYPES.map((type) => {
    const node = freshNode(pipeline, type);
    return (
      whyNotConnect([...pipeline.nodes, node], pipeline.edges, edgeWith(pipeline, wire, node)) ??
      whyNotTake(pipeline, wire, node, type)
    );
  });
  const types = NODE_TYPES.filter((_, index) => !obstacles[index]);
  return types.length > 0 ? types : obstacles[0]!;
}
