import { overlapOf, type Rect } from '../timeline/geometry';

/** About the width of a character of the plot's small text. */
const CHARACTER = 6.3;

export const DOT_RADIUS = 5.5;
const LINE = 12;
/** From the middle of a dot to a label beside it, and to one at the end of a leader. */
const [NEAR, FAR] = [DOT_RADIUS + 4, 24];

interface Point {
  x: number;
  y: number;
}

export interface Dot extends Point {
  name: string;
  /** Whether it is the value in use. */
  current?: boolean;
}

export interface Label extends Rect {
  text: string;
  /** A line from its dots, if it could not stand beside them. */
  leader?: [from: Point, to: Point];
}

const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

function distance({ x, y }: Point, to: Rect): number {
  return Math.hypot(Math.max(to.x - x, 0, x - to.x - to.width), Math.max(to.y - y, 0, y - to.y - to.height));
}

/** Dots that lie on each other look like one, so they share a label. */
function pilesOf(dots: readonly Dot[]): Dot[][] {
  const piles: Dot[][] = [];
  for (const dot of dots) {
    const pile = piles.find(([first]) => apart(first!, dot) < DOT_RADIUS);
    if (pile) pile.push(dot);
    else piles.push([dot]);
  }
  return piles;
}

/** All of a pile's values if they are few; else one, and a count of the rest. */
function textsOf(pile: readonly Dot[]): string[] {
  const all = pile.map(({ name }) => name).join(', ');
  if (pile.length === 1) return [all];
  const short = `${(pile.find(({ current }) => current) ?? pile[0]!).name} and ${pile.length - 1} more`;
  return pile.length > 5 ? [short] : [all, short];
}

/** In order of preference, as angles on the screen. None is down and right, where the line between dots runs. */
const DIRECTIONS = [-45, -90, 0, -135, 180, 90, 135].map((degrees): Point => {
  const angle = (degrees * Math.PI) / 180;
  return { x: Math.cos(angle), y: Math.sin(angle) };
});

function placesAround(dot: Point, text: string, reach: number): Label[] {
  const width = text.length * CHARACTER;
  return DIRECTIONS.map(({ x, y }) => {
    const at = (length: number): Point => ({ x: dot.x + x * length, y: dot.y + y * length });
    return {
      text,
      width,
      height: LINE,
      x: at(reach).x + ((Math.round(x) - 1) * width) / 2,
      y: at(reach).y + ((Math.round(y) - 1) * LINE) / 2,
      leader: reach === FAR ? [at(DOT_RADIUS + 1), at(FAR - 2)] : undefined,
    };
  });
}

/**
 * A label for each pile of dots, within `room`: beside the pile if no other dot is near enough to claim it, else at
 * the end of a leader. One with no such place is left out; the value in use chooses first.
 */
export function labelsFor(dots: readonly Dot[], room: Rect): Label[] {
  const labels: Label[] = [];
  const isCurrent = (pile: readonly Dot[]): number => Number(pile.some(({ current }) => current));
  for (const pile of pilesOf(dots).sort((a, b) => isCurrent(b) - isCurrent(a))) {
    const others = dots.filter((dot) => !pile.includes(dot));
    const fits = ({ leader, ...rect }: Label): boolean =>
      overlapOf(rect, room) > rect.width * rect.height - 1 &&
      pile.every((dot) => distance(dot, rect) > DOT_RADIUS) &&
      others.every(
        (dot) => distance(dot, rect) > NEAR + 3 && !leader?.some((end) => apart(end, dot) < NEAR),
      ) &&
      labels.every(
        (other) =>
          overlapOf(other, { ...rect, x: rect.x - 6, width: rect.width + 12 }) === 0 &&
          !leader?.some((end) => distance(end, other) < 3) &&
          !other.leader?.some((end) => distance(end, rect) < 3),
      );
    const label = [NEAR, FAR]
      .flatMap((reach) => textsOf(pile).flatMap((text) => placesAround(pile[0]!, text, reach)))
      .find(fits);
    if (label) labels.push(label);
  }
  return labels;
}
