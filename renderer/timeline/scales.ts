import { projectionOf } from '../../shared/query/timeline/projection';
import type { Lens, Spot, Viewport } from '../../shared/query/timeline/viewport';
import { clamp, type Point, type Rect } from './geometry';

/** In pixels. Places stop this far outside the frame, so that infinity can be drawn. */
const BEYOND = 40;

/** From times to pixels within the plot's frame, whose top left is 0, 0. */
export interface Scales<Of extends Viewport = Viewport> {
  lens: Lens<Of>;
  width: number;
  height: number;
  frame: Rect;
  /** Each takes a value of its own axis: an event time, a processing time or a delay. */
  xOf: (value: number) => number;
  yOf: (value: number) => number;
  place: (spot: Spot) => Point;
  spotAt: (point: Point) => Spot;
}

export function scalesFor(lens: Lens): Scales {
  const { width, height } = lens;
  const projection = projectionOf(lens);
  const near = (pixel: number, size: number): number =>
    Math.round(clamp(pixel, -BEYOND, size + BEYOND) * 10) / 10;
  const xOf = (value: number): number => near(projection.x(value, value), width);
  const yOf = (value: number): number => near(projection.y(0, value), height);
  return {
    lens,
    width,
    height,
    frame: { x: 0, y: 0, width, height },
    xOf,
    yOf,
    place: ({ time, at }) => ({
      x: near(projection.x(time, at), width),
      y: near(projection.y(time, at), height),
    }),
    spotAt: ({ x, y }) => projection.spotAt(x, y),
  };
}
