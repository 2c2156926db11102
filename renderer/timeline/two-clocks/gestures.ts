import type { Spot, TwoClocks } from '../../../shared/query/timeline/viewport';
import { snapped, type Point } from '../geometry';
import type { Scales } from '../scales';

export function timesAt(point: Point, { lens, spotAt }: Scales<TwoClocks>): Spot {
  const { time, at } = spotAt(point);
  return { time: snapped(time, lens.event, lens.width), at: snapped(at, lens.processing, lens.height) };
}

export function movedTo(
  point: Point,
  dot: Spot,
  [across, up]: boolean[],
  scales: Scales<TwoClocks>,
): Partial<Spot> {
  const { time, at } = timesAt(point, scales);
  return { time: across ? time : dot.time, at: up ? at : undefined };
}

export const isOnClock = ({ x }: Point): boolean => x < 0;
