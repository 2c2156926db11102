import type { TimeStyle } from '../../../shared/base/time-text';
import { count } from '../../../shared/base/words';
import type { WindowBox } from '../../../shared/query/timeline/boxes';
import type { Picture } from '../../../shared/query/timeline/picture';
import type { TwoClocks } from '../../../shared/query/timeline/viewport';
import { Closing } from '../../../shared/trace/decisions';
import { around, MARGIN, type Point, type Rect } from '../geometry';
import {
  inkOf,
  placeBadges,
  placeDots,
  placeTags,
  untaggedIn,
  wordsFor,
  type Layout,
  type PlacedBar,
} from '../layout';
import { LINE, Placer, stepsFrom } from '../placer';
import type { Scales } from '../scales';
import { clockTitle } from '../shapes';
import { titleAcross } from '../ticks';

/** A bar sits this far above its instant, to clear the watermark's step. */
const LIFT = 4;
/** How far tags may reach past the end of a bar that has few neighbours. */
const OVERHANG = 44;

export function rectOf(
  { start, end, openedAt, closedAt }: WindowBox,
  byClock: boolean,
  { xOf, yOf, width }: Scales,
): Rect {
  if (byClock) return { x: 0, y: yOf(end), width, height: yOf(start) - yOf(end) };
  return {
    x: xOf(start),
    y: yOf(closedAt),
    width: xOf(end) - xOf(start),
    height: Math.max(1, yOf(openedAt) - yOf(closedAt)),
  };
}

function placeBars({ bars, byClock }: Picture, { xOf, yOf, width }: Scales, placer: Placer): PlacedBar[] {
  return bars.map((bar) => {
    const [left, right] = byClock ? [0, width] : [Math.max(0, xOf(bar.start)), Math.min(width, xOf(bar.end))];
    const y = yOf(bar.at) - LIFT;
    const overhang =
      bars.length * OVERHANG < 3 * width && (bar.panes === 1 || right - left > 40) ? OVERHANG : 0;
    const tags = placeTags(bar, [left + (right - left > 100 ? 8 : 1), right + overhang], y, placer);
    return { bar, x: left, y, width: Math.max(2, right - left), height: 0, ...tags };
  });
}

/** Corners within a rectangle, row by row from its bottom. */
function placesIn(
  rect: Rect,
  { width: right, height: bottom }: Scales,
  fromLeft = false,
): (width: number) => Point[] {
  return (width) => {
    const [first, last] = [Math.max(0, rect.x) + 4, Math.min(right, rect.x + rect.width) - 5 - width];
    const [top, low] = [Math.max(0, rect.y) + 2, Math.min(bottom, rect.y + rect.height) - LINE - 2];
    if (first > last || top > low) return [];
    const across = fromLeft ? stepsFrom(first, last, 30) : stepsFrom(last, first, 30);
    return stepsFrom(low, top, 8).flatMap((y) => across.map((x) => ({ x, y })));
  };
}

function nameWindows({ boxes = [], byClock, windows }: Picture, scales: Scales, placer: Placer): void {
  const rects = boxes.map((box) => rectOf(box, byClock, scales));
  for (const [index, box] of boxes.entries()) {
    if (box.parts > 1) placer.write(`${box.parts} merged`, placesIn(rects[index]!, scales, true));
    if (box.closing === Closing.Merged) continue;
    // Where windows overlap, a name stands at its own window's corner or nowhere.
    const places = placesIn(rects[index]!, scales);
    const overlap = windows === 'hopping' || windows === 'cumulating';
    placer.write(box.label, overlap ? (width) => places(width).slice(0, 1) : places);
  }
}

function hintFor({ boxes }: Picture, bars: readonly PlacedBar[]): string[] {
  const untagged = untaggedIn(bars);
  if (!boxes) return ['Zoom in, or choose a key, to see each window.'];
  if (untagged === undefined) return ['Zoom in, or choose a key, to see what each pane holds.'];
  const panes = `+${count(untagged, 'pane')} with no room for a tag`;
  return untagged > 0 ? [`${panes}: zoom in, or choose a key.`, panes, `+${count(untagged, 'pane')}`] : [];
}

/** The stretch of the diagonal that is in view. */
export function diagonalOf({ lens, place }: Scales<TwoClocks>): [Point, Point] | undefined {
  const { event, processing } = lens;
  const [from, to] = [Math.max(event[0], processing[0]), Math.min(event[1], processing[1])];
  return from < to ? [place({ time: from, at: from }), place({ time: to, at: to })] : undefined;
}

function nameLines({ watermark, engine }: Picture, scales: Scales<TwoClocks>, placer: Placer): void {
  if (scales.height < 360) return;
  const corners = watermark.length < 100 ? watermark.map(scales.place).filter(({ x }) => x > 100) : [];
  placer.write(
    clockTitle(engine),
    (width) => corners.map(({ x, y }) => ({ x: x - 8 - width, y: y - 20 })),
    'watermark',
  );
  const [from, to] = diagonalOf(scales) ?? [];
  if (!from || !to || to.x - from.x < 300) return;
  const along = (share: number): Point => ({
    x: from.x + (to.x - from.x) * share + 6,
    y: from.y + (to.y - from.y) * share + 4,
  });
  placer.write('zero delay', () => stepsFrom(0.36, 0.9, 0.05).map(along));
}

export function layOut(picture: Picture, scales: Scales<TwoClocks>, style: TimeStyle): Layout {
  const { yOf, width, height, frame, lens } = scales;
  const ink = inkOf(picture, scales);
  const placer = new Placer({ ...frame, y: -8, height: height + 8 }, ink);
  const bolts = picture.downtimes
    .map(({ frame: own, crashedAt }) => ({ frame: own, x: width - 10, y: yOf(crashedAt) }))
    .filter(({ y }) => y >= 0 && y <= height);
  placer.taken.push(...bolts.map((bolt) => around(bolt, 9)));
  const { dots, radius } = placeDots(picture, scales, placer);
  const bars = placeBars(picture, scales, placer);
  placer.taken.push(...bars.map((bar) => ({ ...bar, y: bar.y - 2, height: 4 })));

  const low = placesIn({ ...frame, y: height - 2 * LINE }, scales);
  const title = titleAcross('Event time', lens.event, style);
  [title, 'Event time →'].some((words) => placer.write(words, low, 'title'));
  for (const downtime of picture.downtimes) {
    const [top, bottom] = [yOf(downtime.restartedAt), yOf(downtime.crashedAt)];
    const places = (own: number): Point[] =>
      [28, width - 24 - own].flatMap((x) => [top - LINE - 1, bottom + 1].map((y) => ({ x, y })));
    wordsFor(downtime).some((words) => placer.write(words, places, 'downtime'));
  }
  const fromTop = (own: number): Point[] => placesIn(frame, scales, true)(own).sort((a, b) => a.y - b.y);
  hintFor(picture, bars).some((hint) => placer.write(hint, fromTop));
  nameWindows(picture, scales, placer);
  nameLines(picture, scales, placer);

  const margin = new Placer({ x: width, y: -10, width: MARGIN.right, height: height + 20 });
  const badges = placeBadges(picture.rules, (at) => ({ x: width + MARGIN.right / 2, y: yOf(at) }), margin);
  return { dots, radius, bars, badges, bolts, ink, labels: placer.labels };
}
