import { count } from '../../shared/base/words';
import {
  copyFor,
  fragmentOf,
  freshNode,
  passesThrough,
  withAdded,
  without,
  type Fragment,
} from '../../shared/graph/graph-edits';
import {
  edgeKey,
  type Pipeline,
  type PipelineEdge,
  type PipelineNode,
  nameOf,
} from '../../shared/schema/pipeline';
import { whyNotConnect } from '../../shared/graph/wiring';
import type { NodeType } from '../../shared/schema/node-type';
import { nodeType } from '../../shared/nodes/types';
import { overwrite } from '../files/gate';
import { asOneStep, edit, useDocument } from '../state/document';
import { enter, select, showCanvas, useView } from '../state/view';
import { tell } from '../ui/Toasts';
import { fitNewLayout } from './camera';
import { COLUMN, ROW, type Position } from './card-size';
import { freePlace, placed, placeNear, withMoves, withNodeOn } from './layout';
import { withNodeAtEnd, type LooseWire } from './loose-wire';
import { tidied } from './tidy';

export function tidy(): void {
  overwrite('Tidied the layout.', tidied);
  fitNewLayout();
}

const current = (): Pipeline => placed(useDocument.getState().pipeline);

/** Adds a node near a place in one step, by `add`, and goes to its settings. */
function addNode(type: NodeType, place: Position, add: (to: Pipeline, node: PipelineNode) => Pipeline): void {
  const pipeline = current();
  const node = freshNode(pipeline, type, placeNear(pipeline.nodes, place));
  edit(() => add(pipeline, node));
  showCanvas();
  enter(node.id);
}

/** Adds a node at a place, or on some edges that leave one node. */
export function addAt(type: NodeType, place: Position, edges: readonly PipelineEdge[] = []): void {
  addNode(type, place, (pipeline, node) => {
    const added = withAdded(pipeline, { nodes: [node] });
    return edges.length > 0 && passesThrough(type) ? withNodeOn(added, node.id, edges) : added;
  });
}

export function addOnWire(type: NodeType, wire: LooseWire, place: Position): void {
  addNode(type, place, (pipeline, node) => withNodeAtEnd(pipeline, wire, node));
}

/** Adds a node where the selection suggests: on the selected edge, or wired after the selected node. */
export function addNext(type: NodeType): void {
  const pipeline = current();
  const { nodes, edges } = useView.getState();
  const after = pipeline.nodes.find(({ id }) => id === nodes[0]);
  const outputs = pipeline.edges.filter((edge) =>
    after ? edge.from === after.id && !edge.output : edgeKey(edge) === edges[0],
  );
  if (outputs.length > 0 && passesThrough(type)) return addAt(type, { x: 0, y: 0 }, outputs);

  const follows = after && type.inputs !== 'none' && nodeType(after.type)?.outputs !== 'none';
  if (!follows) return addAt(type, freePlace(pipeline.nodes, pipeline.nodes[0]?.position ?? { x: 0, y: 0 }));
  addOnWire(type, { from: after.id }, { x: after.position!.x + COLUMN, y: after.position!.y });
}

/** Says why, if it cannot. */
export function connect(edge: PipelineEdge): void {
  const pipeline = current();
  const obstacle = whyNotConnect(pipeline.nodes, pipeline.edges, edge);
  if (obstacle) tell(obstacle);
  else edit(() => withAdded(pipeline, { edges: [edge] }));
}

export function nudge(dx: number, dy: number): void {
  const { nodes } = selectedFragment();
  const moves = new Map(nodes.map(({ id, position }) => [id, { x: position!.x + dx, y: position!.y + dy }]));
  showCanvas();
  asOneStep(useView.getState().nodes, () => edit((pipeline) => withMoves(pipeline, moves)));
}

export function deleteSelection(): void {
  const { nodes, edges } = useView.getState();
  // A box around nodes selects their edges too, and those should still close the gap.
  const own = nodes.length > 0 ? [] : edges;
  const [first, ...others] = selectedFragment().nodes;
  const what = !first ? count(own.length, 'edge') : others[0] ? count(nodes.length, 'node') : nameOf(first);
  overwrite(`Deleted ${what}.`, () => without(current(), nodes, own));
  showCanvas();
  select([]);
}

export function selectedFragment(): Fragment {
  return fragmentOf(current(), useView.getState().nodes);
}

/** Adds copies below all that is there. */
export function paste(fragment: Fragment): void {
  const pipeline = current();
  const copy = placed({ ...pipeline, ...copyFor(pipeline, fragment) });
  const top = Math.min(...copy.nodes.map((node) => node.position!.y));
  const floor = Math.max(-ROW, ...pipeline.nodes.map((node) => node.position!.y)) + ROW;
  const nodes = copy.nodes.map((node) => ({
    ...node,
    position: { ...node.position!, y: node.position!.y - top + floor },
  }));
  edit(() => withAdded(pipeline, { nodes, edges: copy.edges }));
  showCanvas();
  select(nodes.map(({ id }) => id));
}
