// Moves the camera as the graph, the selection and the canvas change. `nextView` decides where to.

import type { Rect, Viewport } from '@xyflow/react';
import { useDocument } from '../state/document';
import { useRun } from '../state/run';
import { useView } from '../state/view';
import { graphBounds, leastZoom, moveCamera, ownView, stageNow, TRIM, useCamera, type Stage } from './camera';
import { boundsOf, revealing, type Room } from './framing';
import { placed } from './layout';
import { firstView, nextView, type Sight } from './next-view';

const AIMED_BY = ['nodes', 'watched', 'mode'] as const;

let canvas: Element | undefined;
let isHeld = false;
/** What the view was last framed for. */
let framedFor: string | undefined;
/** What each stage last saw. To come back to a stage is no reason to pan there again. */
const seen: Partial<Record<Stage, Sight>> = {};

/** While the user drags nodes or a box, the canvas must keep still. */
export function holdStill(held: boolean): void {
  if (isHeld) look();
  isHeld = held;
}

function boundsOfNodes(ids: readonly (string | undefined)[]): Rect | undefined {
  const { nodes } = placed(useDocument.getState().pipeline);
  return boundsOf(nodes.flatMap(({ id, position }) => (ids.includes(id) ? [position!] : [])));
}

function roomOf({ clientWidth, clientHeight }: Element): Room {
  const height = Math.max(1, clientHeight - TRIM.top - TRIM[stageNow()]);
  return { x: TRIM.side, y: TRIM.top, width: clientWidth - 2 * TRIM.side, height };
}

function glideTo(viewport: Viewport): void {
  if (viewport === useCamera.getState().viewport) return;
  if (ownView()) moveCamera(viewport, true);
  else useCamera.setState({ viewport, glides: true });
}

export function reveal(ids: readonly string[]): void {
  if (canvas) glideTo(revealing(useCamera.getState().viewport, boundsOfNodes(ids), roomOf(canvas)));
}

function look(): void {
  if (!canvas?.clientWidth) return;
  const [stage, own] = [stageNow(), ownView()];
  const [{ nodes, watched }, { opening, pipeline }] = [useView.getState(), useDocument.getState()];
  const before = seen[stage];
  const now = (seen[stage] = {
    room: roomOf(canvas),
    graph: graphBounds(),
    nodes: pipeline.nodes.length,
    selected: nodes,
    selection: boundsOfNodes(nodes),
    watched,
    watchedCard: boundsOfNodes([watched]),
  });
  // In Split the timeline's node matters most, and that is known only once the pipeline has run.
  const focus = stage === 'split' ? useRun.getState().shown?.overview.focus : undefined;
  const frame = JSON.stringify([opening, useCamera.getState().fits, stage, now.room, !focus]);
  if (frame !== framedFor) {
    framedFor = frame;
    useCamera.setState({
      viewport: own ?? firstView(now, boundsOfNodes([focus]), leastZoom()),
      glides: false,
    });
    if (!own) return;
  }
  if (!isHeld)
    glideTo(
      nextView(useCamera.getState().viewport, before, now, { isOwn: !!own, leads: stage === 'design' }),
    );
}

/** Keeps the view of a canvas up to date. Gives the stop. */
export function aimAt(element: Element): () => void {
  let frame = 0;
  // Once for an edit and the selection that comes with it, and after the panels have their sizes.
  const soon = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(look);
  };
  const observer = new ResizeObserver(look);
  const stops = [
    useDocument.subscribe(soon),
    useRun.subscribe((now, before) => (now.shown === before.shown ? undefined : soon())),
    useCamera.subscribe((now, before) => (now.fits === before.fits ? undefined : soon())),
    useView.subscribe((now, before) =>
      AIMED_BY.every((name) => now[name] === before[name]) ? undefined : soon(),
    ),
  ];
  [canvas, isHeld] = [element, false];
  observer.observe(element);
  return () => {
    canvas = undefined;
    observer.disconnect();
    for (const stop of stops) stop();
  };
}
