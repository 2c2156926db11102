import { count, formatNumber } from '../../../shared/base/words';
import type { Picture } from '../../../shared/query/timeline/picture';
import { compactNumber } from '../../ui/compact-number';
import { around, MARGIN, type Point } from '../geometry';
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
import { noClock } from '../shapes';
import { stretchesOf } from './lag';

/** The height of the row of panes, along the bottom of the frame. */
export const RAIL = 20;
/** The middle of the row of barriers' numbers and bolts, along the top. */
const BADGES = 6;

/** How far tags reach from their tick. Further out, they would seem to fire at a time when nothing did. */
const FLAG = 64;

/** A tick for each firing, with tags if the firings are few. */
function placeBars({ bars }: Picture, { xOf, width, height }: Scales, placer: Placer): PlacedBar[] {
  const places = bars.map(({ at }) => xOf(at));
  const reach = bars.length * FLAG > width ? 0 : FLAG;
  return bars.map((bar, index) => {
    const [x, y] = [places[index]!, height - RAIL / 2];
    const next = places.find((other, later) => later > index && other > x + 6) ?? width + 2;
    const tags = placeTags(bar, [x + 3, Math.min(next - 3, x + reach)], y, placer);
    return { bar, x, y: y - 7, width: 0, height: 14, ...tags };
  });
}

export function layOut(picture: Picture, scales: Scales): Layout {
  const { xOf, yOf, width, height, frame } = scales;
  const ink = inkOf(picture, scales);
  const placer = new Placer({ ...frame, y: -8, height: height + 8 }, ink);
  const bolts = picture.downtimes
    .map(({ frame: own, crashedAt }) => ({ frame: own, x: xOf(crashedAt), y: BADGES + 20 }))
    .filter(({ x }) => x >= 0 && x <= width);
  const top = new Placer({ x: -4, y: BADGES - 10, width: width + MARGIN.right, height: 20 });
  const badges = placeBadges(picture.rules, (at) => ({ x: xOf(at), y: BADGES }), top);
  placer.taken.push(...badges, ...bolts.map((bolt) => around(bolt, 9)));
  const { dots, radius } = placeDots(picture, scales, placer);
  const bars = placeBars(picture, scales, placer);
  placer.taken.push({ x: 0, y: height - RAIL, width, height: RAIL });

  const downwards = (x: number): Point[] =>
    stepsFrom(BADGES + 13, height - RAIL - LINE, 10).map((y) => ({ x, y }));
  for (const downtime of picture.downtimes) {
    const places = (own: number): Point[] =>
      [
        Math.max(xOf(downtime.restartedAt) + 4, xOf(downtime.crashedAt) + 11),
        xOf(downtime.crashedAt) - 11 - own,
      ].flatMap((x) => downwards(x).slice(0, 3));
    wordsFor(downtime).some((words) => placer.write(words, places, 'downtime'));
  }
  for (const stretch of stretchesOf(picture.lag, (lag) => lag === Infinity)) {
    const [left, right] = [Math.max(0, xOf(stretch[0]!.at)) + 6, xOf(stretch.at(-1)!.at)];
    placer.write(noClock(picture.engine), (own) => (left + own < right ? downwards(left) : []), 'watermark');
  }
  if (yOf(0) < height - RAIL - 2 * LINE) {
    const places = (own: number): Point[] =>
      stepsFrom(6, width - own - 6, 40).map((x) => ({ x, y: Math.max(0, yOf(0)) + 3 }));
    placer.write('↓ arrived before their own event time', places);
  }

  const margins = new Placer({ x: -MARGIN.left, y: 0, width: MARGIN.left + width + MARGIN.right, height });
  const [y, untagged] = [height - RAIL + 3, untaggedIn(bars)];
  const isBare = bars.every(({ tags, rest }) => tags.length === 0 && !rest);
  const titles = isBare ? [count(picture.panes, 'pane'), `${compactNumber(picture.panes)} panes`] : ['Panes'];
  if (bars.length > 0) titles.some((title) => margins.write(title, (own) => [{ x: -8 - own, y }], 'title'));
  if (untagged && !isBare) margins.write(`+${formatNumber(untagged)}`, () => [{ x: width + 4, y }]);
  return { dots, radius, bars, badges, bolts, ink, labels: [...placer.labels, ...margins.labels] };
}
