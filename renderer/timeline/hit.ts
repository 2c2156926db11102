import type { Dot } from '../../shared/query/timeline/dots';
import type { Lag } from '../../shared/query/timeline/lag';
import type { Picture } from '../../shared/query/timeline/picture';
import type { Mark } from '../../shared/trace/mark';
import { lagUnder } from './delay/lag';
import { around, holds, type Point } from './geometry';
import type { Layout } from './layout';
import type { Scales } from './scales';
import { rectOf } from './two-clocks/layout';

/** What lies under the pointer. */
export interface Target {
  mark?: Mark;
  /** The frame that tells of it. A window has none: it is seen as of the cursor. */
  frame?: number;
  dot?: Dot;
  /** Set on the watermark's line in the Delay view. */
  lag?: Lag;
}

/** The index of the nearest of some things, if any is near enough. */
function nearest(length: number, distance: (index: number) => number, within: number): number | undefined {
  let found: number | undefined;
  for (let index = 0; index < length; index++) {
    const own = distance(index);
    if (own <= within) [found, within] = [index, own];
  }
  return found;
}

/** The topmost mark at a point. */
export function targetAt(point: Point, picture: Picture, layout: Layout, scales: Scales): Target | undefined {
  const { node, density } = picture;
  const { dots, bars, badges, bolts } = layout;
  const from = ({ x, y }: Point): number => Math.hypot(x - point.x, y - point.y);
  const row = (record: number, frame: number): Target => ({
    frame,
    mark: { kind: 'record', node, record, frame },
  });
  const pane = ({ record, frame }: { record: number; frame: number }): Target => ({
    frame,
    mark: { kind: 'pane', node, record },
  });

  const rule = badges.find((badge) => holds(badge, point))?.rule;
  if (rule) {
    const { frame, checkpoint } = rule;
    return { frame, mark: checkpoint === undefined ? undefined : { kind: 'checkpoint', checkpoint } };
  }
  const bolt = bolts.find((each) => holds(around(each, 9), point));
  if (bolt) return { frame: bolt.frame };
  const lag = lagUnder(point, picture, scales);
  if (!holds(scales.frame, point)) return lag && { lag };

  const tag = bars.flatMap(({ tags }) => tags).find((chip) => holds(chip, point))?.tag;
  if (tag) return pane(tag);
  const dot = dots[nearest(dots.length, (index) => from(dots[index]!) - dots[index]!.radius, 3) ?? -1]?.dot;
  // A crowd of dots must not bury the line, which a drag takes and a click does not.
  if (dot) return { ...row(dot.record, dot.frame), dot, lag: dot.editable ? undefined : lag };
  if (lag) return { lag };
  const bar = bars.find(
    ({ x, y, width, height, rest }) =>
      holds({ x: x - 3, y: y - 4, width: width + 6, height: height + 8 }, point) ||
      (rest && holds(rest, point)),
  )?.bar;
  if (bar) return pane(bar);
  if (density) {
    const { time, at, record, frame } = density;
    const speck = nearest(
      time.length,
      (index) => from(scales.place({ time: time[index]!, at: at[index]! })),
      5,
    );
    if (speck !== undefined) return row(record[speck]!, frame[speck]!);
  }
  const box = picture.boxes?.findLast((each) => holds(rectOf(each, picture.byClock, scales), point));
  return box && { mark: { kind: 'entry', node, entry: box.entry } };
}
