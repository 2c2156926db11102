import { Background, MiniMap, ReactFlow, ReactFlowProvider, useReactFlow } from '@xyflow/react';
import {
  useEffect,
  useState,
  type CSSProperties,
  type DragEvent,
  type FocusEvent,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import '@xyflow/react/dist/base.css';
import { passesThrough } from '../../shared/graph/graph-edits';
import { nodeType } from '../../shared/nodes/types';
import { edgeKey, type PipelineEdge } from '../../shared/schema/pipeline';
import { useDocument } from '../state/document';
import { useMoment } from '../state/moment';
import { enter, select, useView } from '../state/view';
import { cancelOnEscape } from '../ui/escape';
import { CanvasBar } from './CanvasBar';
import { NodeCard } from './NodeCard';
import { ANY_NODE, chooseNodeTypeAt } from './NodeChooser';
import { NODE_DRAG } from './Palette';
import { Wire } from './Wire';
import { addAt } from './actions';
import { aimAt, holdStill, reveal } from './aiming';
import { MAX_ZOOM, moveCamera, useCamera } from './camera';
import { NODE_SIZE, type Position } from './card-size';
import { dropNodes } from './dragging';
import { keepFitting } from './fitting';
import { MIN_ZOOM } from './framing';
import { idUnder, pointOf, type Pointer } from './pointer';
import { onEdgesChange, onNodesChange, useElements } from './use-elements';
import { dropWire } from './wiring';
import './canvas.css';
import './cards.css';
import './wires.css';

const NODE_VIEWS = { card: NodeCard };
const EDGE_VIEWS = { wire: Wire };

/** Text keeps a size that can be read, so a card has room for less of it as it shrinks. See `cards.css`. */
function detailAt(zoom: number): string {
  return zoom >= 0.65 ? 'full' : zoom >= 0.42 ? 'brief' : zoom >= 0.35 ? 'name' : 'icon';
}

function attach(canvas: HTMLElement): () => void {
  const stops = [aimAt(canvas), keepFitting(canvas)];
  return () => stops.forEach((stop) => stop());
}

const hold = (): void => holdStill(true);
const release = (): void => holdStill(false);

const edgesKeyed = (key: string | undefined): PipelineEdge[] =>
  useDocument.getState().pipeline.edges.filter((edge) => edgeKey(edge) === key);

/** React Flow's own keys would take the arrows from the replay, so they are off, and Enter selects and goes to the settings. */
function onKeyDown({ key, target }: KeyboardEvent): void {
  const id = (target as Element).getAttribute('data-id');
  if (key !== 'Enter' || id === null) return;
  if ((target as Element).matches('.react-flow__node')) enter(id);
  else select([], [id]);
}

function onFocus({ target }: FocusEvent): void {
  const id = target.closest('[data-id]')?.getAttribute('data-id');
  if (!id || !target.matches(':focus-visible')) return;
  reveal(target.closest('.react-flow__edge') ? edgesKeyed(id).map(({ to }) => to) : [id]);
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

function Flow({ children }: { children?: ReactNode }): ReactNode {
  const flow = useReactFlow();
  const [targeted, setTargeted] = useState<string>();
  const { nodes, edges } = useElements(targeted);
  const { viewport, glides } = useCamera();
  const mode = useView((view) => view.mode);
  const down = useMoment(({ moment }) => moment?.down);
  const [wiring, setWiring] = useState<'live' | 'cancelled'>();
  useEffect(() => (wiring === 'live' ? cancelOnEscape(() => setWiring('cancelled')) : undefined), [wiring]);

  function placeAt(pointer: Pointer): Position {
    const { x, y } = flow.screenToFlowPosition(pointOf(pointer));
    return { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 };
  }

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes(NODE_DRAG)) return;
    event.preventDefault();
    setTargeted(idUnder(event, 'edge'));
  }

  function onDrop(event: DragEvent): void {
    const type = nodeType(event.dataTransfer.getData(NODE_DRAG));
    if (type) addAt(type, placeAt(event), edgesKeyed(idUnder(event, 'edge')));
    setTargeted(undefined);
  }

  async function onDoubleClick(event: MouseEvent): Promise<void> {
    if ((event.target as Element).closest('.react-flow__node, .react-flow__panel')) return;
    const [position, edge] = [placeAt(event), edgesKeyed(idUnder(event, 'edge'))];
    const type = await chooseNodeTypeAt(pointOf(event), ANY_NODE);
    if (type) addAt(type, position, edge);
  }

  return (
    <section
      className="canvas"
      aria-label="Canvas"
      ref={attach}
      // In steps, so that not every turn of the wheel sets all text anew.
      style={{ '--zoom': Math.floor(viewport.zoom * 100) / 100 } as CSSProperties}
      data-mode={mode}
      data-detail={detailAt(viewport.zoom)}
      data-glides={glides}
      data-down={down}
      data-wiring={wiring}
      onPointerDownCapture={takeOver}
    >
      {children}
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_VIEWS}
        edgeTypes={EDGE_VIEWS}
        viewport={viewport}
        onViewportChange={(moved) => moveCamera(moved)}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onConnectStart={() => setWiring('live')}
        onConnectEnd={(event, connection) => {
          if (wiring !== 'cancelled') dropWire(flow, event, connection);
          setWiring(undefined);
        }}
        onNodeClick={() => select(useView.getState().nodes)}
        onNodeDragStart={hold}
        onNodeDrag={(event, { id }) =>
          setTargeted('clientX' in event && standsAlone(id) ? idUnder(event, 'edge') : undefined)
        }
        onNodeDragStop={(_, { id }) => {
          release();
          dropNodes(id, edgesKeyed(targeted));
          setTargeted(undefined);
        }}
        onSelectionStart={hold}
        onSelectionEnd={release}
        onSelectionDragStart={hold}
        onSelectionDragStop={() => {
          release();
          dropNodes('', []);
        }}
        onDragOver={onDragOver}
        onDragLeave={() => setTargeted(undefined)}
        onDrop={onDrop}
        onDoubleClick={(event) => void onDoubleClick(event)}
        onKeyDown={onKeyDown}
        onFocus={onFocus}
        elevateNodesOnSelect={false}
        autoPanSpeed={7}
        minZoom={MIN_ZOOM}
        maxZoom={MAX_ZOOM}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        connectOnClick={false}
        disableKeyboardA11y
        attributionPosition="bottom-right"
      >
        <Background gap={viewport.zoom < 0.5 ? 32 : 16} size={1.5} />
        <CanvasBar />
        {mode === 'design' && nodes.length > 0 && (
          <MiniMap
            ariaLabel="Minimap"
            width={132}
            height={68}
            nodeBorderRadius={16}
            nodeClassName={({ data }) => (data.broken ? 'broken' : '')}
            pannable
            zoomable
            onClick={(_, { x, y }) => void flow.setCenter(x, y, { zoom: flow.getZoom() })}
          />
        )}
      </ReactFlow>
    </section>
  );
}

/** `children` lie over the graph. */
export function Canvas({ children }: { children?: ReactNode }): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow>{children}</Flow>
    </ReactFlowProvider>
  );
}
