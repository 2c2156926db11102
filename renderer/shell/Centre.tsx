import { useMemo, type ReactNode } from 'react';
import { graphBounds, TRIM, useCamera } from '../canvas/camera';
import { Canvas } from '../canvas/Canvas';
import { READABLE } from '../canvas/framing';
import { useDocument } from '../state/document';
import { useView } from '../state/view';
import { Boundary } from '../ui/Boundary';
import { useSize } from '../ui/use-size';
import { LowerPanel } from './LowerPanel';
import { NextStep } from './NextStep';
import { panelSize, Split } from './Split';

const HEIGHT = panelSize('canvas');

/** What the graph needs at this width, leaving most of the room to the timeline. */
function heightFor(width: number): number {
  const graph = graphBounds();
  const zoom = graph ? Math.max(READABLE, Math.min(1, width / graph.width)) : 1;
  return Math.min(graph ? graph.height * zoom + TRIM.top + TRIM.split + 8 : 260, innerHeight * 0.36);
}

/** The canvas, the views on the run, or one above the other. */
export function Centre(): ReactNode {
  const [ref, { width }] = useSize();
  const mode = useView((view) => view.mode);
  const opening = useDocument((state) => state.opening);
  const fits = useCamera((camera) => camera.fits);
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- an edit must not move the line, so only these do
  const usual = useMemo(() => heightFor(width), [width, mode, opening, fits]);
  const canvas = (
    <Boundary>
      <Canvas>
        <NextStep />
      </Canvas>
    </Boundary>
  );
  return (
    <div ref={ref} className="shell-centre">
      <Split
        name="canvas"
        side="top"
        panel={mode !== 'replay' && canvas}
        size={HEIGHT}
        usual={usual}
        least={120}
        leastLeft={120}
      >
        {mode !== 'design' && <LowerPanel />}
      </Split>
    </div>
  );
}
