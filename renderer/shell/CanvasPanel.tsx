import { useEffect, type ReactNode } from 'react';
import { Panel, usePanelRef } from 'react-resizable-panels';
import { useFit } from '../canvas/actions';
import { Canvas } from '../canvas/Canvas';
import { sizeOfGraph } from '../canvas/layout';
import { useDocument } from '../state/document';
import { Boundary } from '../ui/Boundary';
import { useSize } from '../ui/use-size';

/** The canvas's bar, and a note under a node. */
const TRIM = 88;

/** Takes the height that the graph needs when it is opened or fitted, and leaves the rest to the timeline. */
export function CanvasPanel(): ReactNode {
  const panel = usePanelRef();
  const [ref, { width }] = useSize();
  const opening = useDocument((state) => state.opening);
  const requests = useFit((state) => state.requests);
  useEffect(() => {
    const graph = sizeOfGraph(useDocument.getState().pipeline);
    const wanted = graph ? graph.height * Math.min(1, width / graph.width) + TRIM : 260;
    if (width > 0) panel.current?.resize(Math.min(wanted, innerHeight * 0.36));
  }, [panel, opening, requests, width]);
  return (
    <Panel panelRef={panel} defaultSize={186} minSize={120} groupResizeBehavior="preserve-pixel-size">
      <div ref={ref} style={{ height: '100%' }}>
        <Boundary>
          <Canvas />
        </Boundary>
      </div>
    </Panel>
  );
}
