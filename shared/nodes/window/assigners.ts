import { formatDuration } from '../../base/duration';
import { Zone } from '../../base/zone';
import { duration, timeZone, variant, type Parsed } from '../../schema/settings';
import type { Span } from '../../trace/decisions';

const size = duration('Size', 'How much time each window covers.', 1).like('1m');
const offset = duration('Offset', 'Shifts the bounds, which otherwise count from 1970 in UTC.', -Infinity)
  .or(0)
  .advanced();

export const windowShape = variant('Window', 'Where in time rows are grouped.', {
  tumbling: {
    label: 'Tumbling',
    settings: {
      size,
      offset,
      timeZone: timeZone('Time zone', 'Whole days run from local midnight to local midnight.')
        .optional('UTC')
        .advanced(),
    },
  },
  hopping: {
    label: 'Hopping',
    settings: { size, slide: duration('Slide', 'How often a new window starts.', 1).like('30s'), offset },
  },
  session: {
    label: 'Session',
    settings: { gap: duration('Gap', 'A silence longer than this ends a session.', 1).like('30s') },
  },
  global: { label: 'Global', settings: {} },
});

export type WindowShape = Parsed<{ window: typeof windowShape }>['window'];

/** The windows that a time falls in, latest first. For sessions, the one that it would make alone. */
export type Assigner = (time: number) => readonly Span[];

const floorTo = (time: number, step: number, shift: number): number =>
  Math.floor((time - shift) / step) * step + shift;

export function assignerFor(shape: WindowShape): Assigner {
  switch (shape.kind) {
    case 'tumbling':
      return shape.timeZone === undefined
        ? aligned(shape.size, shape.size, shape.offset)
        : localDays(shape.size, shape.offset, Zone.named(shape.timeZone));
    case 'hopping':
      return aligned(shape.size, shape.slide, shape.offset);
    case 'session':
      return (time) => [{ start: time, end: time + shape.gap }];
    case 'global': {
      const all = [{ start: -Infinity, end: Infinity }];
      return () => all;
    }
  }
}

function aligned(length: number, slide: number, shift: number): Assigner {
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

/** In how many windows a row lands, at most. */
export function fanOut(shape: WindowShape): number {
  return shape.kind === 'hopping' ? Math.ceil(shape.size / shape.slide) : 1;
}

export function describeShape(shape: WindowShape): string {
  switch (shape.kind) {
    case 'tumbling':
      return `${formatDuration(shape.size)} tumbling${shape.timeZone ? `, ${shape.timeZone}` : ''}`;
    case 'hopping':
      return `${formatDuration(shape.size)} every ${formatDuration(shape.slide)}`;
    case 'session':
      return `${formatDuration(shape.gap)} session`;
    case 'global':
      return 'global';
  }
}
