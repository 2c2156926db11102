import { fanOut, strideOf, type WindowShape } from '../../schema/window-shape';
import type { Span } from '../../trace/decisions';

/** From so many windows to a row, it pays to treat them together. Tests lower it. */
export const OVERLAP = { wide: 8 };

/** Windows that overlap, numbered by their ends. A time falls in all from its first to its last. */
export interface Overlap {
  first(time: number): number;
  last(time: number): number;
  boundsOf(number: number): Span;
  numberOf(bounds: Span): number;
}

/** Undefined unless a row falls in many. Times are on the clock that cuts the windows. */
export function overlapOf(shape: WindowShape): Overlap | undefined {
  if ((shape.kind !== 'hopping' && shape.kind !== 'cumulating') || fanOut(shape) < OVERLAP.wide)
    return undefined;
  const { size, offset } = shape;
  const { by } = strideOf(shape)!;
  if (shape.kind === 'hopping') {
    return {
      first: (time) => Math.floor((time - offset - size) / by) + 1,
      last: (time) => Math.floor((time - offset) / by),
      boundsOf: (number) => ({ start: number * by + offset, end: number * by + offset + size }),
      numberOf: ({ start }) => (start - offset) / by,
    };
  }
  const steps = size / by;
  return {
    first: (time) => Math.floor((time - offset) / by),
    last: (time) => (Math.floor((time - offset) / size) + 1) * steps - 1,
    boundsOf: (number) => ({
      start: Math.floor(number / steps) * size + offset,
      end: (number + 1) * by + offset,
    }),
    numberOf: ({ end }) => (end - offset) / by - 1,
  };
}
