import { Graph, layout } from '@dagrejs/dagre';
import { memo } from '../../shared/base/memo';
import { withValue } from '../../shared/schema/edits';
import { withInserted } from '../../shared/graph/graph-edits';
import type { Pipeline, PipelineEdge, PipelineNode } from '../../shared/schema/pipeline';
import type { Size } from '../ui/use-size';

export interface Position {
  x: number;
  y: number;
}

export const NODE_SIZE = { width: 144, height: 98 };
const GAP = { across: 52, down: 44 };
export const COLUMN = NODE_SIZE.width + GAP.across;
export const ROW = NODE_SIZE.height + GAP.down;

/** Every node placed anew, flowing left to right. */
export function tidied(pipeline: Pipeline): Pipeline {
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: GAP.across, nodesep: GAP.down });
  // Dagre takes some names for its own, so it gets numbers.
  const numbers = new Map(pipeline.nodes.map(({ id }, index) => [id, `n${index}`]));
  for (const number of numbers.values()) graph.setNode(number, { ...NODE_SIZE });
  for (const { from, to, output } of pipeline.edges) {
    if (numbers.has(from) && numbers.has(to))
      graph.setEdge(numbers.get(from)!, numbers.get(to)!, { weight: output ? 1 : 4 });
  }
  layout(graph, { disableOptimalOrderHeuristic: true });
  const nodes = pipeline.nodes.map((node) => {
    const { x, y } = graph.node(numbers.get(node.id)!) as Position;
    return {
      ...node,
      position: { x: Math.round(x - NODE_SIZE.width / 2), y: Math.round(y - NODE_SIZE.height / 2) },
    };
  });
  return { ...pipeline, nodes };
}

/** The first place at or below `wanted` where a node covers no other. */
export function freePlace(nodes: readonly PipelineNode[], wanted: Position): Position {
  const covers = ({ position }: PipelineNode): boolean =>
    !!position &&
    Math.abs(position.x - wanted.x) < NODE_SIZE.width &&
    Math.abs(position.y - wanted.y) < NODE_SIZE.height;
  return nodes.some(covers) ? freePlace(nodes, { x: wanted.x, y: wanted.y + ROW }) : wanted;
}

/** The pipeline with a position on every node. Those that have one keep it. */
export const placed = memo((pipeline: Pipeline): Pipeline => {
  if (pipeline.nodes.every((node) => node.position)) return pipeline;
  if (pipeline.nodes.every((node) => !node.position)) return tidied(pipeline);
  const nodes = [...pipeline.nodes];
  for (const [index, node] of nodes.entries()) {
    if (node.position) continue;
    const feeder = pipeline.edges.find(({ to }) => to === node.id)?.from;
    const { x, y } = nodes.find(({ id }) => id === feeder)?.position ?? { x: -COLUMN, y: 0 };
    nodes[index] = { ...node, position: freePlace(nodes, { x: x + COLUMN, y }) };
  }
  return { ...pipeline, nodes };
});

/** Puts a node just after its feeder, and moves all that follows it along if there is no room. */
function withRoomFor(pipeline: Pipeline, id: string): Pipeline {
  const at = (of: string): Position => pipeline.nodes.find((node) => node.id === of)!.position!;
  const after = new Set([id]);
  for (const each of after) for (const { from, to } of pipeline.edges) if (from === each) after.add(to);
  after.delete(id);
  const into = pipeline.edges.find(({ to }) => to === id);
  const onward = pipeline.edges.find(({ from }) => from === id);
  if (!into || !onward) return pipeline;
  const [feeder, next] = [at(into.from), at(onward.to)];
  const position = {
    x: feeder.x + COLUMN,
    y: pipeline.edges.filter(({ from }) => from === id).length > 1 ? feeder.y : next.y,
  };
  const shift = Math.max(0, position.x + COLUMN - next.x);
  const nodes = pipeline.nodes.map((node) => {
    if (node.id === id) return { ...node, position };
    return after.has(node.id)
      ? { ...node, position: { ...node.position!, x: node.position!.x + shift } }
      : node;
  });
  return { ...pipeline, nodes };
}

/** Leads some edges through a node that stands alone. */
export function withNodeOn(pipeline: Pipeline, id: string, edges: readonly PipelineEdge[]): Pipeline {
  const node = pipeline.nodes.find((each) => each.id === id)!;
  return withRoomFor(withInserted(pipeline, node, edges), id);
}

export function withMoves(pipeline: Pipeline, positions: ReadonlyMap<string, Position>): Pipeline {
  const nodes = placed(pipeline).nodes.map((node) => {
    const to = positions.get(node.id);
    return to ? { ...node, position: { x: Math.round(to.x), y: Math.round(to.y) } } : node;
  });
  return { ...pipeline, nodes };
}

/** An edited pipeline in the user's layout, with room made for each node that is new. */
export function laidOutLike(own: Pipeline, edited: Pipeline): Pipeline {
  const positions = new Map(placed(own).nodes.map(({ id, position }) => [id, position]));
  const nodes = edited.nodes.map((node) => withValue(node, ['position'], positions.get(node.id)));
  const added = nodes.filter(({ position }) => !position).map(({ id }) => id);
  return added.reduce(withRoomFor, placed({ ...edited, nodes }));
}

/** Undefined for an empty one. */
export function sizeOfGraph(pipeline: Pipeline): Size | undefined {
  const positions = placed(pipeline).nodes.map((node) => node.position!);
  const reach = (axis: keyof Position): number =>
    Math.max(...positions.map((at) => at[axis])) - Math.min(...positions.map((at) => at[axis]));
  return positions[0] && { width: reach('x') + NODE_SIZE.width, height: reach('y') + NODE_SIZE.height };
}
