// What the canvas shows of the graph. A `Rect` is in the graph's units, and a `Room` in pixels of the canvas.

import type { Rect, Viewport } from '@xyflow/react';
import type { Pipeline } from '../../shared/schema/pipeline';
import { GAP, NODE_SIZE, type Position } from './card-size';

/** The part of the canvas that its bars leave free. */
export type Room = Rect;

/** The app itself zooms out no further: a card can still show its name. */
export const READABLE = 0.42;
export const MIN_ZOOM = 0.05;
/** The view of a canvas with no node. */
export const EMPTY: Viewport = { x: 32, y: 96, zoom: 0.85 };

/** Around some cards; undefined if there are none. */
export function boundsOf(cards: readonly Position[]): Rect | undefined {
  if (cards.length === 0) return undefined;
  const [xs, ys] = [cards.map(({ x }) => x), cards.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return {
    x,
    y,
    width: Math.max(...xs) - x + NODE_SIZE.width,
    height: Math.max(...ys) - y + NODE_SIZE.height,
  };
}

/** Around a pipeline whose nodes all have a position, with the turns of wires that wrap. */
export function boundsOfGraph({ nodes, edges }: Pipeline): Rect | undefined {
  const at = new Map(nodes.map(({ id, position }) => [id, position!]));
  const cards = boundsOf([...at.values()]);
  const wraps = edges.some(({ from, to }) => at.has(from) && at.has(to) && at.get(to)!.x < at.get(from)!.x);
  return cards && wraps ? { ...cards, x: cards.x - GAP.across / 4, width: cards.width + GAP.across } : cards;
}

function zoomToFit(graph: Rect, room: Room, least: number, most: number): number {
  return Math.max(least, Math.min(most, room.width / graph.width, room.height / graph.height));
}

/** The graph in the middle of the room. If it is too large for that at the zoom `least`, its start. */
export function fitted(graph: Rect, room: Room, least: number): Viewport {
  const zoom = zoomToFit(graph, room, least, 1);
  return {
    x: room.x + Math.max(0, room.width - graph.width * zoom) / 2 - graph.x * zoom,
    y: room.y + Math.max(0, room.height - graph.height * zoom) / 2 - graph.y * zoom,
    zoom,
  };
}

/** Pans as little as shows the rectangle, or as much of it as there is room for. The same view if it does. */
export function revealing(view: Viewport, rect: Rect | undefined, room: Room): Viewport {
  if (!rect) return view;
  const shift = (axis: 'x' | 'y', size: 'width' | 'height'): number => {
    const toStart = room[axis] - (view[axis] + rect[axis] * view.zoom);
    const toEnd = toStart + room[size] - rect[size] * view.zoom;
    return Math.max(Math.min(toStart, toEnd), Math.min(0, Math.max(toStart, toEnd)));
  };
  const [dx, dy] = [shift('x', 'width'), shift('y', 'height')];
  return Math.abs(dx) + Math.abs(dy) < 1 ? view : { x: view.x + dx, y: view.y + dy, zoom: view.zoom };
}

/** Zooms out and pans as little as keeps a graph that has grown in view, while it can be read. */
export function keepingUp(view: Viewport, graph: Rect, room: Room): Viewport {
  const needed = zoomToFit(graph, room, 0, view.zoom);
  const zoom = Math.max(needed, Math.min(READABLE, view.zoom));
  // What is at the room's corner stays there.
  const scale = zoom / view.zoom;
  const zoomed = { x: room.x + (view.x - room.x) * scale, y: room.y + (view.y - room.y) * scale, zoom };
  return zoom === needed || zoom < view.zoom ? revealing(zoomed, graph, room) : view;
}
