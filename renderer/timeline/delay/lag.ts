import type { Lag } from '../../../shared/query/timeline/lag';
import type { Picture } from '../../../shared/query/timeline/picture';
import type { Point } from '../geometry';
import type { Scales } from '../scales';

/** In pixels: how near the pointer must be to take hold of the line. */
const REACH = 5;

/** The unbroken stretches in which the lag passes a test. */
export function stretchesOf(lags: readonly Lag[], passes: (lag: number) => boolean): Lag[][] {
  const stretches: Lag[][] = [];
  for (const [index, each] of lags.entries()) {
    if (!passes(each.lag)) continue;
    if (index > 0 && passes(lags[index - 1]!.lag)) stretches.at(-1)!.push(each);
    else stretches.push([each]);
  }
  return stretches;
}

/** The path of the lag's line, with every lag greater by `shift`. */
export function lineOf(lags: readonly Lag[], { xOf, yOf }: Scales, shift = 0): string {
  return stretchesOf(lags, Number.isFinite)
    .map((stretch) => `M${stretch.map(({ at, lag }) => `${xOf(at)} ${yOf(lag + shift)}`).join('L')}`)
    .join('');
}

export function bandOf(lags: readonly Lag[], { xOf, yOf }: Scales): string {
  if (lags.every(({ least, most }) => least === most)) return '';
  const edge = (stretch: Lag[], bound: 'least' | 'most'): string =>
    stretch.map((each) => `${xOf(each.at)} ${yOf(each[bound])}`).join('L');
  return stretchesOf(lags, Number.isFinite)
    .map((stretch) => `M${edge(stretch, 'most')}L${edge(stretch.toReversed(), 'least')}z`)
    .join('');
}

/** The grip stands in the margin, level with the line where it is near the rows: a stall is no place to choose a delay. */
export function gripOf(
  { lag: lags, summary }: Picture,
  { yOf, width }: Scales,
): (Point & { lag: Lag }) | undefined {
  const off = ({ lag }: Lag): number => Math.abs(lag - (summary.here?.median ?? 0));
  const finite = lags.filter(({ lag }) => Number.isFinite(lag)).sort((a, b) => off(a) - off(b));
  const lag = finite[finite.length >> 4];
  return lag && { x: width + 14, y: yOf(lag.lag), lag };
}

/** The lag at the part of the line, or at its grip, that a point is on. */
export function lagUnder({ x, y }: Point, picture: Picture, scales: Scales): Lag | undefined {
  const { xOf, yOf, width } = scales;
  const grip = x > width ? gripOf(picture, scales) : undefined;
  if (grip) return Math.abs(grip.x - x) < 12 && Math.abs(grip.y - y) < 14 ? grip.lag : undefined;
  // A steep piece of the line has no vertex for many pixels, so each piece counts by its bounds.
  const isNear = (value: number, a: number, b: number): boolean =>
    value >= Math.min(a, b) - REACH && value <= Math.max(a, b) + REACH;
  const off = ({ lag }: Lag): number => Math.abs(yOf(lag) - y);
  return stretchesOf(picture.lag, Number.isFinite)
    .flatMap((stretch) =>
      stretch.flatMap((to, index) => {
        const from = stretch[index - 1] ?? to;
        return isNear(x, xOf(from.at), xOf(to.at)) && isNear(y, yOf(from.lag), yOf(to.lag)) ? [from, to] : [];
      }),
    )
    .sort((a, b) => off(a) - off(b))[0];
}
