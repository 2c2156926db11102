import { Zone } from '../../base/zone';
import type { WindowShape } from '../../schema/window-shape';
import type { Span } from '../../trace/decisions';

/** The windows that a time falls in, latest first. For sessions, the one that it would make alone. */
export type Assigner = (time: number) => readonly Span[];

const floorTo = (time: number, step: number, shift: number): number =>
  Math.floor((time - shift) / step) * step + shift;

export const ALL_TIME: Span = { start: -Infinity, end: Infinity };

/** As the DataStream API assigns: only whole days follow a time zone. */
export function assignerFor(shape: WindowShape): Assigner {
  return shape.kind === 'tumbling' && shape.timeZone !== undefined
    ? localDays(shape.size, shape.offset, Zone.named(shape.timeZone))
    : zonelessAssigner(shape);
}

/** The same on whichever clock the times were read from. */
export function zonelessAssigner(shape: WindowShape): Assigner {
  switch (shape.kind) {
    case 'tumbling':
      return aligned(shape.size, shape.size, shape.offset);
    case 'hopping':
      return aligned(shape.size, shape.slide, shape.offset);
    case 'cumulating':
      return cumulating(shape.size, shape.step, shape.offset);
    case 'session':
      return (time) => [{ start: time, end: time + shape.gap }];
    case 'count':
    case 'global': {
      const all = [ALL_TIME];
      return () => all;
    }
  }
}

function cumulating(length: number, step: number, shift: number): Assigner {
  let spans: Span[] = [];
  return (time) => {
    const earliestEnd = floorTo(time, step, shift) + step;
    if (spans.at(-1)?.end !== earliestEnd) {
      const start = floorTo(time, length, shift);
      spans = [];
      for (let end = start + length; end >= earliestEnd; end -= step) spans.push({ start, end });
    }
    return spans;
  };
}

function aligned(length: number, slide: number, shift: number): Assigner {
  if (length === slide) return tumbling(length, shift);
  // Neighbouring rows mostly fall in the same windows.
  let spans: Span[] = [];
  return (time) => {
    const latest = floorTo(time, slide, shift);
    const count = Math.max(0, Math.ceil((latest + length - time) / slide));
    if (spans.length !== count || spans[0]?.start !== latest) {
      spans = [];
      for (let start = latest; spans.length < count; start -= slide)
        spans.push({ start, end: start + length });
    }
    return spans;
  };
}

function tumbling(length: number, shift: number): Assigner {
  let spans: Span[] = [{ start: NaN, end: NaN }];
  return (time) => {
    if (time >= spans[0]!.start && time < spans[0]!.end) return spans;
    const start = floorTo(time, length, shift);
    return (spans = [{ start, end: start + length }]);
  };
}

function localDays(length: number, shift: number, zone: Zone): Assigner {
  let spans: Span[] = [{ start: 0, end: 0 }];
  return (time) => {
    if (time >= spans[0]!.start && time < spans[0]!.end) return spans;
    let wall = floorTo(time + zone.offsetAt(time), length, shift);
    // Around a clock change, a bound can be skipped or come twice.
    if (zone.instantOf(wall) > time) wall -= length;
    else if (zone.instantOf(wall + length) <= time) wall += length;
    return (spans = [{ start: zone.instantOf(wall), end: zone.instantOf(wall + length) }]);
  };
}
