import type { Bar, Tag } from '../../shared/query/timeline/bars';
import type { Picture } from '../../shared/query/timeline/picture';
import { CHARACTER, overlapOf, type Rect, type Scales } from './geometry';

export const TAG_HEIGHT = 16;
/** A bar sits this far above its instant, to clear the watermark's step. */
const LIFT = 4;

export interface PlacedBar {
  bar: Bar;
  left: number;
  right: number;
  y: number;
  tags: (Rect & { tag: Tag })[];
  /** Where to say how many panes have no tag. */
  rest?: Rect & { text: string };
}

/** Tags go along their bars, and give way to earlier ones. */
export function placeBars({ bars, byClock }: Picture, { xOf, yOf, width: frameWidth }: Scales): PlacedBar[] {
  const taken: Rect[] = [];
  return bars.map((bar) => {
    const [left, right] = byClock
      ? [0, frameWidth]
      : [Math.max(0, xOf(bar.start)), Math.min(frameWidth, xOf(bar.end))];
    const y = yOf(bar.at) - LIFT;
    const placed: PlacedBar = { bar, left, right, y, tags: [] };
    const place = (text: string, reserve: number): Rect | undefined => {
      const rect = {
        x: left + (right - left > 100 ? 8 : 1),
        y: y - TAG_HEIGHT / 2,
        width: text.length * CHARACTER + 9,
        height: TAG_HEIGHT,
      };
      const blocker = (): Rect | undefined => taken.find((other) => overlapOf(other, rect) > 0);
      for (let other = blocker(); other; other = blocker()) rect.x = other.x + other.width + 3;
      if (rect.x + rect.width + reserve > right + (bar.panes === 1 && bars.length < 40 ? 30 : 0))
        return undefined;
      taken.push(rect);
      return rect;
    };
    for (const [index, tag] of bar.tags.entries()) {
      const rect = place(tag.text, index < bar.panes - 1 ? 26 : 0);
      if (!rect) break;
      placed.tags.push({ ...rect, tag });
    }
    const text = `${placed.tags.length > 0 ? '+' : '×'}${bar.panes - placed.tags.length}`;
    const rest =
      bar.tags.length > 0 && right - left > 56 && bar.panes > Math.max(1, placed.tags.length)
        ? place(text, 0)
        : undefined;
    return { ...placed, rest: rest && { ...rest, text } };
  });
}
