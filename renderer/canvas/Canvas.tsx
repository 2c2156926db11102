import {
  Background,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type FinalConnectionState,
} from '@xyflow/react';
import {
  useEffect,
  useState,
  type DragEvent,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import '@xyflow/react/dist/base.css';
import { edgeInto, passesThrough } from '../../shared/graph/graph-edits';
import { nodeType } from '../../shared/nodes/types';
import { edgeKey, type PipelineEdge } from '../../shared/schema/pipeline';
import { SIDES } from '../../shared/schema/stream';
import { useDocument } from '../state/document';
import { useMoment } from '../state/moment';
import { enter, select, useView } from '../state/view';
import { cancelOnEscape } from '../ui/escape';
import { useSize } from '../ui/use-size';
import { CanvasBar } from './CanvasBar';
import { NodeCard } from './NodeCard';
import { chooseNodeType, NODE_DRAG } from './Palette';
import { Wire } from './Wire';
import { addAt, connect, useFit } from './actions';
import { listenToClipboard } from './clipboard';
import { dropNodes } from './dragging';
import { NODE_SIZE, type Position } from './layout';
import { onEdgesChange, onNodesChange, useElements } from './use-elements';
import './canvas.css';

const NODE_VIEWS = { card: NodeCard };
const EDGE_VIEWS = { wire: Wire };
const FIT = { maxZoom: 1, padding: { top: '46px', bottom: '34px', x: '14px' } } as const;

interface Pointer {
  clientX: number;
  clientY: number;
}

/** Finds an element under the pointer, also behind a node that is being dragged. */
function idUnder({ clientX, clientY }: Pointer, kind: 'node' | 'edge'): string | undefined {
  const found = document
    .elementsFromPoint(clientX, clientY)
    .map((element) => element.closest(`.react-flow__${kind}`));
  return found.find(Boolean)?.getAttribute('data-id') ?? undefined;
}

const edgeWith = (key: string | undefined): PipelineEdge[] =>
  useDocument.getState().pipeline.edges.filter((edge) => edgeKey(edge) === key);

/** A wire may be let go anywhere on a node. */
function onConnectEnd(
  event: globalThis.MouseEvent | TouchEvent,
  { fromHandle, toHandle }: FinalConnectionState,
): void {
  const other =
    toHandle?.nodeId ?? idUnder('changedTouches' in event ? event.changedTouches[0]! : event, 'node');
  if (!fromHandle || other === undefined || other === fromHandle.nodeId) return;
  const { pipeline } = useDocument.getState();
  const [from, to] = fromHandle.type === 'source' ? [fromHandle.nodeId, other] : [other, fromHandle.nodeId];
  const port = (node: string, names: readonly string[]): string | undefined =>
    [fromHandle, toHandle].find((handle) => handle?.nodeId === node && names.includes(handle.id ?? ''))?.id ??
    undefined;
  const edge = edgeInto(
    pipeline,
    { from, output: port(from, ['late']) },
    pipeline.nodes.find(({ id }) => id === to)!,
  );
  connect(port(to, SIDES) ? { ...edge, input: port(to, SIDES) } : edge);
}

/** React Flow's own keys would take the arrows from the replay, so they are off, and Enter selects and goes to the settings. */
function onKeyDown({ key, target }: KeyboardEvent): void {
  const id = (target as Element).getAttribute('data-id');
  if (key !== 'Enter' || id === null) return;
  if ((target as Element).matches('.react-flow__node')) enter(id);
  else select([], [id]);
}

/** The keys and the clipboard go to the canvas, though React Flow keeps the browser from moving them there. */
function takeOver({ target }: MouseEvent): void {
  getSelection()?.removeAllRanges();
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && !focused.contains(target as Node)) focused.blur();
}

function standsAlone(id: string): boolean {
  const { nodes, edges } = useDocument.getState().pipeline;
  return (
    passesThrough(nodeType(nodes.find((node) => node.id === id)!.type)) &&
    edges.every(({ from, to }) => from !== id && to !== id)
  );
}

function Flow(): ReactNode {
  const flow = useReactFlow();
  const [targeted, setTargeted] = useState<string>();
  const { nodes, edges } = useElements(targeted);
  const [ref, { width, height }] = useSize();
  const opening = useDocument((state) => state.opening);
  const requests = useFit((state) => state.requests);
  const down = useMoment(({ moment }) => moment?.down);
  useEffect(listenToClipboard, []);
  const [wiring, setWiring] = useState<'live' | 'cancelled'>();
  useEffect(() => (wiring === 'live' ? cancelOnEscape(() => setWiring('cancelled')) : undefined), [wiring]);
  useEffect(() => {
    const isEmpty = useDocument.getState().pipeline.nodes.length === 0;
    // A frame later, since React Flow must hear of a new size or new nodes first.
    const frame = requestAnimationFrame(
      () => void (isEmpty ? flow.setViewport({ x: 0, y: 0, zoom: 0.8 }) : flow.fitView(FIT)),
    );
    return () => cancelAnimationFrame(frame);
  }, [flow, opening, requests, width, height]);

  function placeAt({ clientX, clientY }: Pointer): Position {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY });
    const [left, top] = [x - NODE_SIZE.width / 2, y - NODE_SIZE.height / 2].map(Math.round) as [
      number,
      number,
    ];
    return { x: left, y: nodes.find(({ position }) => Math.abs(position.y - top) < 16)?.position.y ?? top };
  }

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes(NODE_DRAG)) return;
    event.preventDefault();
    setTargeted(idUnder(event, 'edge'));
  }

  function onDrop(event: DragEvent): void {
    const type = nodeType(event.dataTransfer.getData(NODE_DRAG));
    if (type) addAt(type, placeAt(event), edgeWith(idUnder(event, 'edge')));
    setTargeted(undefined);
  }

  async function onDoubleClick(event: MouseEvent): Promise<void> {
    if ((event.target as Element).closest('.react-flow__node, .react-flow__panel')) return;
    const [position, edge] = [placeAt(event), edgeWith(idUnder(event, 'edge'))];
    const type = await chooseNodeType();
    if (type) addAt(type, position, edge);
  }

  return (
    <section
      className="canvas"
      aria-label="Canvas"
      ref={ref}
      data-down={down}
      data-wiring={wiring}
      onPointerDownCapture={takeOver}
    >
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_VIEWS}
        edgeTypes={EDGE_VIEWS}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onConnectStart={() => setWiring('live')}
        onConnectEnd={(...args) => {
          if (wiring !== 'cancelled') onConnectEnd(...args);
          setWiring(undefined);
        }}
        onNodeClick={() => select(useView.getState().nodes)}
        onNodeDrag={(event, { id }) =>
          setTargeted('clientX' in event && standsAlone(id) ? idUnder(event, 'edge') : undefined)
        }
        onNodeDragStop={(_, { id }) => {
          dropNodes(id, edgeWith(targeted));
          setTargeted(undefined);
        }}
        onSelectionDragStop={() => dropNodes('', [])}
        onDragOver={onDragOver}
        onDragLeave={() => setTargeted(undefined)}
        onDrop={onDrop}
        onDoubleClick={(event) => void onDoubleClick(event)}
        onKeyDown={onKeyDown}
        elevateNodesOnSelect={false}
        minZoom={0.05}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        connectOnClick={false}
        disableKeyboardA11y
        attributionPosition="bottom-right"
      >
        <Background gap={16} size={1.5} />
        <CanvasBar />
      </ReactFlow>
      {opening > 0 && nodes.length === 0 && (
        <p className="canvas-hint">
          Drag a source here from the palette, double-click and type, or drop an event file.
        </p>
      )}
    </section>
  );
}

export function Canvas(): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow />
    </ReactFlowProvider>
  );
}
