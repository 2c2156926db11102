import { formatDuration, roughDuration } from '../../shared/base/duration';
import type { Bar, Tag } from '../../shared/query/timeline/bars';
import type { Dot } from '../../shared/query/timeline/dots';
import type { Downtime, Picture, Rule } from '../../shared/query/timeline/picture';
import { Fate } from '../../shared/trace/decisions';
import { around, clamp, overlapOf, type Point, type Rect } from './geometry';
import { Placer, widthOf, type Label } from './placer';
import type { Scales } from './scales';

export const TAG_HEIGHT = 16;
/** A dot this large can carry its key. */
export const LARGE = 8;
/** So few are large however close they lie, as when they all come at once. */
const FEW_DOTS = 20;
/** Past this many dots, text gives way only to the late ones, and lies on top of the rest. */
const MOST_OBSTACLES = 300;
/** In pixels. */
const INK = 10;

export interface PlacedDot extends Point {
  dot: Dot;
  radius: number;
  letter?: { text: string; x: number };
}

export interface Chip extends Rect {
  text: string;
}

/** A bar is a line, across or upright. */
export interface PlacedBar extends Rect {
  bar: Bar;
  tags: (Chip & { tag: Tag })[];
  /** How many of its panes have no tag. */
  rest?: Chip;
}

/** Where a picture's marks and words go, so that none hides another. It holds for every cursor. */
export interface Layout {
  dots: PlacedDot[];
  /** Of a dot that is on time. */
  radius: number;
  bars: PlacedBar[];
  badges: (Rect & { rule: Rule })[];
  bolts: (Point & { frame: number })[];
  labels: Label[];
  /** What words should keep off, if they can. */
  ink: Rect[];
}

/** Dots are as large as their crowd allows: most must lie clear of the one that came before. */
function radiusFor({ dots, density }: Picture, { width, height, place }: Scales): number {
  const points = dots.map(place);
  const gaps = points
    .slice(1)
    .map(({ x, y }, index) => Math.hypot(x - points[index]!.x, y - points[index]!.y));
  const usual = dots.length > FEW_DOTS ? gaps.sort((a, b) => a - b)[gaps.length >> 1]! : Infinity;
  const room = Math.min(1.5 * usual, Math.hypot(width, height) / Math.max(1, dots.length));
  return density ? 3 : room >= 14 ? LARGE : room >= 5 ? 4 : room >= 1.5 ? 3 : 2.2;
}

export const isObstacle = ({ dot }: PlacedDot, dots: readonly PlacedDot[]): boolean =>
  dots.length <= MOST_OBSTACLES || dot.fate !== Fate.Accepted;

export const rectOfDot = (dot: PlacedDot): Rect =>
  around(dot, dot.radius * (dot.dot.fate === Fate.Late ? 1.3 : 1) + 1);

export function placeDots(picture: Picture, scales: Scales, placer: Placer): Pick<Layout, 'dots' | 'radius'> {
  const size = radiusFor(picture, scales);
  const dots = picture.dots.map((dot): PlacedDot => {
    return { dot, ...scales.place(dot), radius: dot.fate === Fate.Dropped ? clamp(size, 4, 6) : size };
  });
  placer.taken.push(...dots.filter((dot) => isObstacle(dot, dots)).map(rectOfDot));
  if (size === LARGE) letter(dots, scales, placer);
  return { dots, radius: size };
}

/** Gives each dot its key, or the first letter if that tells the keys apart, unless something lies on it. */
function letter(dots: readonly PlacedDot[], scales: Scales, placer: Placer): void {
  const keys = [...new Set(dots.map(({ dot }) => dot.label))];
  const letterOf = (key: string): string => (key.length <= 2 ? key : Array.from(key)[0]!);
  if (new Set(keys.map(letterOf)).size < keys.length) return;
  const letters = new Placer(scales.frame);
  for (const placed of dots.toReversed()) {
    const { dot, x, y } = placed;
    const text = letterOf(dot.label);
    // A pixel more than other text, or the letters of two dots that touch read as one word.
    const width = widthOf(text, 650, 10) + 1;
    const at = (left: number): Rect => ({ x: left, y: y - 6, width, height: 12 });
    const own = at(x - width / 2);
    const clashes = (other: PlacedDot): boolean =>
      other.dot.fate !== dot.fate && overlapOf(rectOfDot(other), own) > 20;
    const beside = dot.fate === Fate.Dropped && text !== '' && placer.take([at(x - 13 - width), at(x + 13)]);
    const rect =
      beside ||
      (dot.fate !== Fate.Dropped && !dots.slice(dots.indexOf(placed)).some(clashes) && letters.take([own]));
    if (rect && text !== '') placed.letter = { text, x: rect.x + width / 2 };
  }
}

/** The parts of the frame that a thinned picture's rows or the watermark's line pass through, coarsely. */
export function inkOf({ density, lag, watermark }: Picture, { place, xOf, yOf }: Scales): Rect[] {
  const points = [
    ...Array.from(density?.time ?? [], (time, index) => place({ time, at: density!.at[index]! })),
    ...lag.map((each) => ({ x: xOf(each.at), y: yOf(each.lag) })),
    ...watermark.map(place),
  ];
  const cells = new Set(points.map(({ x, y }) => Math.floor(y / INK + 10) * 1000 + Math.floor(x / INK + 10)));
  const runs: Rect[] = [];
  for (const cell of new Int32Array(cells).sort()) {
    if (cells.has(cell - 1)) runs.at(-1)!.width += INK;
    else
      runs.push({
        x: ((cell % 1000) - 10) * INK,
        y: (Math.floor(cell / 1000) - 10) * INK,
        width: INK,
        height: INK,
      });
  }
  return runs;
}

/**
 * Lines a bar's tags up from `left` to `right`, around what is in the way, and then how many have none.
 * Without room even for that number, the bar gets nothing.
 */
export function placeTags(
  bar: Bar,
  [left, right]: [number, number],
  y: number,
  placer: Placer,
): Pick<PlacedBar, 'tags' | 'rest'> {
  const chipAfter = (before: Rect | undefined, text: string): Chip | undefined => {
    const x = before ? before.x + before.width + 3 : left;
    const chip = { text, x, y: y - TAG_HEIGHT / 2, width: widthOf(text, 650, 10) + 8, height: TAG_HEIGHT };
    for (let other = placer.blocker(chip); other && chip.x < right; other = placer.blocker(chip))
      chip.x = other.x + other.width + 2;
    return chip.x + chip.width <= right && placer.fits(chip) ? chip : undefined;
  };
  const tags: PlacedBar['tags'] = [];
  for (const tag of bar.tags) {
    const chip = chipAfter(tags.at(-1), tag.text);
    if (!chip) break;
    tags.push({ ...chip, tag });
  }
  let rest: Chip | undefined;
  while (tags.length < bar.panes && bar.tags.length > 0) {
    if (bar.panes > 1)
      rest = chipAfter(tags.at(-1), `${tags.length > 0 ? '+' : '×'}${bar.panes - tags.length}`);
    if (rest || !tags.pop()) break;
  }
  placer.taken.push(...tags, ...(rest ? [rest] : []));
  return { tags, rest };
}

/** The panes that neither a tag nor a number tells of; undefined in a crowd, which is not counted. */
export function untaggedIn(bars: readonly PlacedBar[]): number | undefined {
  if (bars.some(({ bar }) => bar.tags.length === 0)) return undefined;
  return bars.reduce((sum, { bar, tags, rest }) => sum + (rest ? 0 : bar.panes - tags.length), 0);
}

/** The numbers that have room, first those that a restart went back to. `centreOf` places a rule's. */
export function placeBadges(
  rules: readonly Rule[],
  centreOf: (at: number) => Point,
  placer: Placer,
): Layout['badges'] {
  return rules
    .toSorted((a, b) => Number(b.restored) - Number(a.restored))
    .flatMap((rule) => {
      const [{ x, y }, width] = [centreOf(rule.at), Math.max(18, widthOf(String(rule.number), 650, 10) + 6)];
      const spaced = placer.take([{ x: x - width / 2 - 1, y: y - 10, width: width + 2, height: 20 }]);
      return spaced ? { rule, x: x - width / 2, y: y - 9, width, height: 18 } : [];
    });
}

/** What to write by a downtime, the fullest first. */
export function wordsFor({ crashedAt, restartedAt, rewoundTo, failedCheckpoint }: Downtime): string[] {
  const what =
    failedCheckpoint === undefined
      ? `Down ${formatDuration(restartedAt - crashedAt)}`
      : `Restart: checkpoint ${failedCheckpoint} failed`;
  return [`${what}, back ${roughDuration(crashedAt - rewoundTo)}`, what];
}
