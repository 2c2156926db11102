import type { Spot } from '../../../shared/query/timeline/viewport';
import { snapped, type Point } from '../geometry';
import type { Scales } from '../scales';

export function timesAt({ x, y }: Point, { lens, spotAt }: Scales): Spot {
  const [here, above] = [spotAt({ x, y }), spotAt({ x, y: y - 1 })];
  const at = snapped(here.at, lens.processing, lens.width);
  return { time: at - snapped(here.at - here.time, [above.time, here.time], 1), at };
}

export function movedTo(point: Point, dot: Spot, [across, up]: boolean[], scales: Scales): Partial<Spot> {
  const { time, at } = timesAt(point, scales);
  return { time: (across ? at : dot.at) - (up ? at - time : dot.at - dot.time), at: across ? at : undefined };
}

export const isOnClock = ({ y }: Point, { height }: Scales): boolean => y > height;
