// Until the user zooms or pans, the app keeps the graph in view. From then on the view is theirs, and
// only pans to the selection, until they ask for a fit.

import type { Rect, Viewport } from '@xyflow/react';
import { z } from 'zod';
import { create } from 'zustand';
import { useDocument } from '../state/document';
import { forDocument } from '../state/remembered';
import { useRun } from '../state/run';
import { showCanvas, useView } from '../state/view';
import {
  boundsOf,
  boundsOfGraph,
  fitted,
  keepingUp,
  MIN_ZOOM,
  READABLE,
  revealing,
  type Room,
} from './framing';
import { placed } from './layout';

export const MAX_ZOOM = 2;

/** The user's own view, or `whole` once they have asked to see all of the graph, however small. */
const kept = z.union([
  z.object({ x: z.number(), y: z.number(), zoom: z.number().min(MIN_ZOOM).max(MAX_ZOOM) }),
  z.literal('whole'),
]);
/** A strip and a whole window call for different views. */
const CAMERAS = forDocument('canvas', z.object({ design: kept.optional(), split: kept.optional() }));
type Stage = 'design' | 'split';

/** What the bars take at the top and the bottom, with a note under a card. */
export const TRIM = { top: 46, side: 14, split: 34, design: 104 };
const LEAD = 96;
const EMPTY: Viewport = { x: 32, y: 96, zoom: 0.85 };

const AIMED_BY = ['nodes', 'watched', 'mode'] as const;

const stageNow = (): Stage => (useView.getState().mode === 'design' ? 'design' : 'split');

interface Camera {
  viewport: Viewport;
  /** Whether the app has just moved it a little, so that it should glide and not jump. */
  glides: boolean;
  /** Goes up when the user asks for the graph to be brought into view. */
  fits: number;
}

export const useCamera = create<Camera>(() => ({ viewport: EMPTY, glides: false, fits: 0 }));

function ownView(): Viewport | undefined {
  const chosen = CAMERAS.get()?.[stageNow()];
  return chosen === 'whole' ? undefined : chosen;
}

/** The user has zoomed or panned. */
export function moveCamera(viewport: Viewport, glides = false): void {
  CAMERAS.set({ ...CAMERAS.get(), [stageNow()]: viewport });
  useCamera.setState({ viewport, glides });
}

function reframe(cameras: ReturnType<typeof CAMERAS.get>): void {
  CAMERAS.set(cameras);
  useCamera.setState(({ fits }) => ({ fits: fits + 1 }));
}

export function fit(): void {
  showCanvas();
  reframe({ ...CAMERAS.get(), [stageNow()]: 'whole' });
}

/** After every node has moved, no earlier view shows what it did. */
export function fitNewLayout(): void {
  showCanvas();
  reframe({ design: 'whole' });
}

/** Gives the function that hands the user's views to the next document, if that has the same nodes. */
export function holdCameras(): () => void {
  const ids = (): string => JSON.stringify(useDocument.getState().pipeline.nodes.map(({ id }) => id));
  const [cameras, before] = [CAMERAS.get(), ids()];
  return () => (ids() === before ? CAMERAS.set(cameras) : undefined);
}

export function graphBounds(): Rect | undefined {
  return boundsOfGraph(placed(useDocument.getState().pipeline));
}

function boundsOfNodes(ids: readonly (string | undefined)[]): Rect | undefined {
  const { nodes } = placed(useDocument.getState().pipeline);
  return boundsOf(nodes.flatMap(({ id, position }) => (ids.includes(id) ? [position!] : [])));
}

let canvas: Element | undefined;
let isHeld = false;
/** What the view was last framed for, and the graph's bounds and size when it was last looked at. */
let seen: { frame?: string; graph?: string; nodes?: number } = {};
/** What each stage last panned to. To come back to a stage is no reason to pan there again. */
const followed: Partial<Record<Stage, { nodes: readonly string[]; watched?: string; at?: string }>> = {};

/** While the user drags nodes or a box, the canvas must keep still. */
export function holdStill(held: boolean): void {
  if (isHeld) look();
  isHeld = held;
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

/** Brings the view up to date with the document, the selection and the size of the canvas. */
function look(): void {
  if (!canvas?.clientWidth) return;
  const [stage, room, graph, own] = [stageNow(), roomOf(canvas), graphBounds(), ownView()];
  const { nodes, watched } = useView.getState();
  // In Split the timeline's node matters most, and that is known only once the pipeline has run.
  const focus = stage === 'split' ? useRun.getState().shown?.overview.focus : undefined;
  const frame = JSON.stringify([
    useDocument.getState().opening,
    useCamera.getState().fits,
    stage,
    room,
    !focus,
  ]);
  const [before, was, selection] = [seen, followed[stage], boundsOfNodes(nodes)];
  seen = { frame, graph: JSON.stringify(graph), nodes: useDocument.getState().pipeline.nodes.length };
  followed[stage] = { nodes, watched, at: JSON.stringify(selection) };

  if (frame !== before.frame) {
    const least = CAMERAS.get()?.[stage] === 'whole' ? MIN_ZOOM : READABLE;
    const subject = selection ?? boundsOfNodes([watched ?? focus]);
    const viewport = own ?? (graph ? revealing(fitted(graph, room, least), subject, room) : EMPTY);
    useCamera.setState({ viewport, glides: false });
    if (!own) return;
  }
  if (isHeld) return;
  let view = useCamera.getState().viewport;
  // A new node needs empty canvas after it, in which to let go of its wire.
  const lead = stage === 'design' && seen.nodes! > before.nodes! ? LEAD : 0;
  const ahead = { ...room, width: room.width - lead };
  if (!own && seen.graph !== before.graph) view = graph ? keepingUp(view, graph, ahead) : EMPTY;
  if (selection && (was?.nodes !== nodes || was.at !== followed[stage].at))
    view = revealing(view, selection, ahead);
  else if (was?.watched !== watched) view = revealing(view, boundsOfNodes([watched]), room);
  glideTo(view);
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
