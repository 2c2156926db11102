import { DAY } from '../../shared/base/duration';
import { ROUND_DURATIONS } from '../../shared/input/profile';
import { lengthOfRange, type Range } from '../../shared/query/timeline/viewport';

/** Around the plot's frame. What lies below it depends on the view. */
export const MARGIN = { left: 86, top: 32, right: 44 };

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(most, value));

export function overlapOf(a: Rect, b: Rect): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

export const holds = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;

export function around({ x, y }: Point, radius: number): Rect {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

/** A round duration that is a few pixels long, for dragged times to snap to. */
export function snapped(time: number, range: Range, pixels: number): number {
  const step = ROUND_DURATIONS.find((each) => each >= lengthOfRange(range) / pixels) ?? DAY;
  return Math.round(time / step) * step;
}
