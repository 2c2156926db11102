import type { FinalConnectionState, ReactFlowInstance } from '@xyflow/react';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { SIDES } from '../../shared/schema/stream';
import { useDocument } from '../state/document';
import { tell } from '../ui/Toasts';
import { addOnWire, connect } from './actions';
import { NODE_SIZE, type Position } from './card-size';
import { edgeWith, typesThatFit, type LooseWire } from './loose-wire';
import { chooseNodeTypeAt } from './NodeChooser';
import { idUnder, isOverGraph, pointOf } from './pointer';

type Handle = NonNullable<FinalConnectionState['fromHandle']>;
type Flow = Pick<ReactFlowInstance, 'screenToFlowPosition' | 'flowToScreenPosition'>;

const nodeOf = (id: string): PipelineNode =>
  useDocument.getState().pipeline.nodes.find((node) => node.id === id)!;

function wireAt({ type, nodeId, id }: Handle): LooseWire {
  if (type === 'source') return { from: nodeId, ...(id === 'late' && { output: id }) };
  return { to: nodeId, ...(SIDES.some((side) => side === id) && { input: id! }) };
}

/** A wire may be let go anywhere on a node. On empty canvas, it offers the nodes that fit there. */
export function dropWire(
  flow: Flow,
  event: MouseEvent | TouchEvent,
  { fromHandle, toHandle, from }: FinalConnectionState,
): void {
  const pointer = 'changedTouches' in event ? event.changedTouches[0]! : event;
  const other = toHandle?.nodeId ?? idUnder(pointer, 'node');
  if (!fromHandle || other === fromHandle.nodeId) return;
  const wire = wireAt(fromHandle);
  if (other !== undefined) {
    const port = toHandle && toHandle.type !== fromHandle.type ? wireAt(toHandle) : {};
    connect({ ...edgeWith(useDocument.getState().pipeline, wire, nodeOf(other)), ...port });
  } else if (isOverGraph(pointer)) {
    void offerNodes(flow, wire, flow.flowToScreenPosition(from!), pointOf(pointer));
  }
}

async function offerNodes(flow: Flow, wire: LooseWire, port: Position, end: Position): Promise<void> {
  const { pipeline } = useDocument.getState();
  const types = typesThatFit(pipeline, wire);
  if (typeof types === 'string') return void tell(types);
  const { x, y } = flow.screenToFlowPosition(end);
  const type = await chooseNodeTypeAt(end, { title: titleFor(wire), types }, port);
  if (!type || useDocument.getState().pipeline !== pipeline) return;
  // The new node's own port comes to where the wire was let go.
  addOnWire(type, wire, { x: 'from' in wire ? x : x - NODE_SIZE.width, y: y - NODE_SIZE.height / 2 });
}

function titleFor(wire: LooseWire): string {
  return 'from' in wire
    ? `Add a node ${wire.output ? 'for the late rows of' : 'after'} ${nameOf(nodeOf(wire.from))}`
    : `Add a node before ${wire.input ? `the ${wire.input} input of ` : ''}${nameOf(nodeOf(wire.to))}`;
}
