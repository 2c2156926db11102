import type { Dot } from '../../shared/query/timeline/dots';
import type { Picture } from '../../shared/query/timeline/picture';
import type { Mark } from '../../shared/trace/mark';
import { overlapOf, type Rect, type Scales } from './geometry';
import { rectOf } from './Ground';
import { badgedRules } from './Marks';
import { radiusFor } from './shapes';
import type { PlacedBar } from './tags';

/** What lies under the pointer. */
export interface Target {
  mark?: Mark;
  /** The frame that tells of it. A window has none: it is seen as of the cursor. */
  frame?: number;
  dot?: Dot;
  label?: string;
}

const holds = (rect: Rect, x: number, y: number): boolean =>
  overlapOf(rect, { x, y, width: 1, height: 1 }) > 0;

export function targetAt(
  x: number,
  y: number,
  picture: Picture,
  bars: readonly PlacedBar[],
  scales: Scales,
): Target | undefined {
  const { xOf, yOf } = scales;
  const { node } = picture;
  if (y < 0 || y > scales.height || x < 0) return undefined;
  if (x > scales.width) {
    const crash = picture.downtimes.find(({ crashedAt }) => Math.abs(yOf(crashedAt) - y) <= 10);
    const rule = badgedRules(picture, yOf).find(({ at }) => Math.abs(yOf(at) - y) <= 10);
    if (crash || !rule) return crash && { frame: crash.frame };
    return {
      frame: rule.frame,
      mark: rule.checkpoint === undefined ? undefined : { kind: 'checkpoint', checkpoint: rule.checkpoint },
    };
  }
  let [dot, nearest] = [undefined as Dot | undefined, radiusFor(picture, scales) + 3];
  for (const each of picture.dots) {
    const distance = Math.hypot(xOf(each.time) - x, yOf(each.at) - y);
    if (distance <= nearest) [dot, nearest] = [each, distance];
  }
  if (dot)
    return { dot, frame: dot.frame, mark: { kind: 'record', node, record: dot.record, frame: dot.frame } };
  const tag = bars.flatMap(({ tags }) => tags).find((rect) => holds(rect, x, y))?.tag;
  if (tag) return { frame: tag.frame, mark: { kind: 'pane', node, record: tag.record } };
  const bar = bars.find(
    (each) => x >= each.left - 2 && x <= each.right + 2 && Math.abs(each.y - y) <= 4,
  )?.bar;
  if (bar) return { frame: bar.frame, mark: { kind: 'pane', node, record: bar.record } };
  const box = picture.boxes?.findLast((each) => holds(rectOf(each, picture.byClock, scales), x, y));
  return box && { mark: { kind: 'entry', node, entry: box.entry }, label: box.label };
}

/** Whether a point is within the plot's frame, with nothing there but a window's box. */
export function isFreeSpot(
  x: number,
  y: number,
  target: Target | undefined,
  { width, height }: Scales,
): boolean {
  return holds({ x: 0, y: 0, width, height }, x, y) && (!target || target.mark?.kind === 'entry');
}
