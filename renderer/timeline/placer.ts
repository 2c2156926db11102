import { overlapOf, type Point, type Rect } from './geometry';

export const LINE = 14;

const ruler = new OffscreenCanvas(1, 1).getContext('2d')!;

/** The width of text in a plot. A canvas has no tabular digits, so each is measured as the widest. */
export function widthOf(text: string, weight = 400, size = 11): number {
  ruler.font = `${weight} ${size}px 'Inter Variable', system-ui, sans-serif`;
  return Math.ceil(ruler.measureText(text.replace(/\d/g, '4')).width) + 1;
}

export interface Label extends Rect {
  text: string;
  look?: 'title' | 'watermark' | 'downtime';
}

/** What is taken of a part of the plot. Whatever is placed first has its pick, and the rest give way. */
export class Placer {
  readonly taken: Rect[] = [];
  readonly labels: Label[] = [];

  constructor(
    private readonly bounds: Rect,
    /** Lines are written over this only where they have no other place. */
    private readonly ink: readonly Rect[] = [],
  ) {}

  /** What is in a rectangle's way. */
  blocker(rect: Rect): Rect | undefined {
    return this.taken.find((other) => overlapOf(other, rect) > 0);
  }

  fits(rect: Rect): boolean {
    return overlapOf(this.bounds, rect) > rect.width * rect.height - 0.01 && !this.blocker(rect);
  }

  /** Takes the first of these that is free. */
  take<Taken extends Rect>(options: readonly Taken[]): Taken | undefined {
    const found = options.find((rect) => this.fits(rect));
    if (found) this.taken.push(found);
    return found;
  }

  /** Writes a line at the first free place. `places` gets its width, and gives top left corners. */
  write(text: string, places: (width: number) => Point[], look?: Label['look']): boolean {
    const width = widthOf(text, look === 'watermark' || look === 'downtime' ? 600 : 400);
    const options = places(width).map((point) => ({ ...point, width, height: LINE, text, look }));
    const clear = options.find(
      (rect) => this.ink.every((ink) => overlapOf(ink, rect) === 0) && this.fits(rect),
    );
    const label = this.take(clear ? [clear] : options);
    if (label) this.labels.push(label);
    return label !== undefined;
  }
}

/** From one value towards another, in steps of at most `step`. */
export function stepsFrom(from: number, to: number, step: number): number[] {
  const steps = Math.max(1, Math.ceil(Math.abs(to - from) / step));
  return Array.from({ length: steps + 1 }, (_, index) => from + ((to - from) * index) / steps);
}
