import { SECOND } from '../../shared/base/duration';
import { MAX_INSTANT } from '../../shared/base/zone';
import type { Explanation } from '../../shared/insight/why/explanation';
import type { Extent } from '../../shared/query/timeline/extent';
import type { Step } from '../../shared/query/timeline/step';
import { isWithin, lengthOfRange, type Range, type TwoClocks } from '../../shared/query/timeline/viewport';

/** The shortest stretch worth showing, and the longest that times can be written for. */
const [CLOSEST, WIDEST] = [20, 4 * MAX_INSTANT];
/** How much of the view lies ahead of the cursor, once it has left the view and been followed. */
const AHEAD = 0.85;

/** What the user has zoomed to, in either view. Without `event`, the event times are those of the rows in view. */
export interface Zoom {
  processing: Range;
  event?: Range;
}

export function isSound({ processing, event = processing }: Zoom): boolean {
  return [event, processing].every((range) => isWithin(lengthOfRange(range), [CLOSEST, WIDEST]));
}

export const shifted = ([from, to]: Range, by: number): Range => [from + by, to + by];

/** Scaled about the step, if that is in view, so that it stays where it is; else about the middle. */
export function scaled({ processing, event }: Zoom, factor: number, step: Step | undefined): Zoom {
  const about = step && isWithin(step.at, processing) ? step : undefined;
  const scale = ([from, to]: Range, fixed = NaN): Range => {
    const centre = isWithin(fixed, [from, to]) ? fixed : (from + to) / 2;
    return [centre + (from - centre) / factor, centre + (to - centre) / factor];
  };
  const closer = scale(processing, about?.at);
  return about && about.time === undefined
    ? { processing: closer }
    : { processing: closer, event: event && scale(event, about?.time) };
}

/** A stretch moved into another, or that other if it is the shorter. */
export function keptWithin(range: Range, [from, to]: Range): Range {
  if (lengthOfRange(range) >= to - from) return [from, to];
  return shifted(range, Math.max(0, from - range[0]) - Math.max(0, range[1] - to));
}

/** The view moved, at the same size, so that a step is in it. The same object if it is already. */
export function following<Shown extends Zoom>(view: Shown, { at, time }: Pick<Step, 'at' | 'time'>): Shown {
  const toShow = (value: number, range: Range, ahead: number): number => {
    if (isWithin(value, range)) return 0;
    return value - range[0] - lengthOfRange(range) * (value > range[1] ? 1 - ahead : ahead);
  };
  const by = toShow(at, view.processing, AHEAD);
  const along = view.event && shifted(view.event, by);
  // No further than it must, so that a straggler is seen with the rows that came around it.
  const further = along && time !== undefined ? toShow(time, along, 1 - AHEAD) : 0;
  if (by === 0 && further === 0) return view;
  return { ...view, processing: shifted(view.processing, by), event: along && shifted(along, further) };
}

/** A view of the causes of something, with room around them. */
export function zoomAround({ causes }: Explanation): Zoom | undefined {
  const spots = causes.flatMap(({ callout }) => callout ?? []);
  if (spots.length === 0) return undefined;
  const [times, ats] = [spots.map(({ time }) => time), spots.map(({ at }) => at)];
  const margin = Math.max(
    SECOND,
    Math.max(...times) - Math.min(...times),
    Math.max(...ats) - Math.min(...ats),
  );
  const around = (values: number[]): Range => [Math.min(...values) - margin, Math.max(...values) + margin];
  return { event: around(times), processing: around(ats) };
}

/** What shows all of two runs. */
export function unionOfExtents(a: Extent, b: Extent): Extent {
  const span = (one: Range, other: Range): Range => [Math.min(one[0], other[0]), Math.max(one[1], other[1])];
  const both = (one: TwoClocks, other: TwoClocks): TwoClocks => ({
    event: span(one.event, other.event),
    processing: span(one.processing, other.processing),
  });
  const [first, second] = [a.delays.delay, b.delays.delay];
  const knee = (side: 0 | 1): number => Math.min(first.knees[side], second.knees[side]);
  return {
    usual: both(a.usual, b.usual),
    whole: both(a.whole, b.whole),
    delays: {
      delay: {
        range: span(first.range, second.range),
        origin: first.origin === second.origin ? first.origin : 0,
        knees: [knee(0), knee(1)],
      },
      processing: span(a.delays.processing, b.delays.processing),
    },
  };
}
