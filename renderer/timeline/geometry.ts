import { scaleLinear, scaleUtc, type ScaleLinear } from 'd3-scale';
import { DAY, HOUR, MINUTE } from '../../shared/base/duration';
import { formatDay, formatTime, type TimeStyle } from '../../shared/base/time-text';
import { MAX_INSTANT, Zone } from '../../shared/base/zone';
import { ROUND_DURATIONS } from '../../shared/input/profile';
import { lengthOfRange, type Range, type Viewport } from '../../shared/query/timeline/viewport';

export const MARGIN = { left: 78, top: 34, right: 40, bottom: 26 };
export const LANE_HEIGHT = 22;
/** About the width of a character of the plot's small text. */
export const CHARACTER = 6.3;

/** From times to pixels within the plot's frame, whose top left is 0, 0. */
export interface Scales {
  width: number;
  height: number;
  viewport: Viewport;
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  /** These stop just outside the frame, so that infinity can be drawn. */
  xOf: (time: number) => number;
  yOf: (at: number) => number;
}

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(most, value));
const tenths = (value: number): number => Math.round(value * 10) / 10;

export function scalesFor(viewport: Viewport, width: number, height: number): Scales {
  const x = scaleLinear(viewport.event, [0, width]);
  const y = scaleLinear(viewport.processing, [height, 0]);
  const within = ([from, to]: Range, time: number): number =>
    clamp(time, from - (to - from) / 20, to + (to - from) / 20);
  return {
    width,
    height,
    viewport,
    x,
    y,
    xOf: (time) => tenths(x(within(viewport.event, time))),
    yOf: (at) => tenths(y(within(viewport.processing, at))),
  };
}

export interface Tick {
  time: number;
  text: string;
}

/** Round times on the zone's own clocks. */
export function ticksOf([from, to]: Range, most: number, { zone }: TimeStyle): Tick[] {
  if (Math.max(-from, to) > MAX_INSTANT) return [];
  const local = Zone.named(zone);
  const walls = scaleUtc([from + local.offsetAt(from), to + local.offsetAt(to)], [0, 1]).ticks(
    Math.max(2, most),
  );
  const step = Number(walls[1]) - Number(walls[0]);
  return walls.map((wall) => {
    const time = local.instantOf(Number(wall));
    if (step > 300 * DAY) return { time, text: String(wall.getUTCFullYear()) };
    if (Number(wall) % DAY === 0 && step >= HOUR) return { time, text: formatDay(time, zone) };
    return { time, text: formatTime(time, { zone, dated: false }).slice(0, step >= MINUTE ? 5 : undefined) };
  });
}

export function overlapOf(a: Rect, b: Rect): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

/** A round duration that is a few pixels long, for dragged times to snap to. */
export function snapped(time: number, range: Range, pixels: number): number {
  const step = ROUND_DURATIONS.find((each) => each >= lengthOfRange(range) / pixels) ?? DAY;
  return Math.round(time / step) * step;
}
