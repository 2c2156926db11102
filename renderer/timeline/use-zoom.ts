import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from 'd3-zoom';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, type RefObject } from 'react';
import { DAY } from '../../shared/base/duration';
import { lengthOfRange, type Range, type Viewport } from '../../shared/query/timeline/viewport';
import { MARGIN, scalesFor, type Scales } from './geometry';

/** The shortest stretch worth showing, and the longest. */
const [CLOSEST, WIDEST] = [20, 20_000 * DAY];

/** A range scaled about a point, given as a share of its length. */
export function zoomedRange([from, to]: Range, factor: number, about = 0.5): Range {
  const length = (to - from) / factor;
  const start = from + (to - from - length) * about;
  return [start, start + length];
}

export function zoomedView({ event, processing }: Viewport, factor: number): Viewport {
  return { event: zoomedRange(event, factor), processing: zoomedRange(processing, factor) };
}

export function isSound({ event, processing }: Viewport): boolean {
  return [event, processing].every(
    (range) => lengthOfRange(range) >= CLOSEST && lengthOfRange(range) <= WIDEST,
  );
}

/** The wheel zooms and a drag pans, unless `isBusy` says that the pointer is on something to drag. */
export function useZoom(
  svg: RefObject<SVGSVGElement | null>,
  scales: Scales,
  onView: (viewport: Viewport) => void,
  isBusy: () => boolean,
): void {
  const shown = useRef(scales);
  useLayoutEffect(() => void (shown.current = scales), [scales]);
  const busy = useEffectEvent(isBusy);
  const apply = useEffectEvent((before: ZoomTransform, now: ZoomTransform): void => {
    const { x, y, width, height } = shown.current;
    // The times that were where each edge of the frame is now.
    const across = (pixel: number): number =>
      x.invert(before.applyX(now.invertX(pixel + MARGIN.left)) - MARGIN.left);
    const up = (pixel: number): number =>
      y.invert(before.applyY(now.invertY(pixel + MARGIN.top)) - MARGIN.top);
    const viewport: Viewport = { event: [across(0), across(width)], processing: [up(height), up(0)] };
    if (!isSound(viewport)) return;
    shown.current = scalesFor(viewport, width, height);
    onView(viewport);
  });
  useEffect(() => {
    let before = zoomIdentity;
    const surface = select(svg.current!);
    const behaviour = zoom<SVGSVGElement, unknown>()
      .clickDistance(3)
      .filter(
        (event: MouseEvent) =>
          event.type === 'wheel' || (event.type !== 'dblclick' && !event.button && !busy()),
      )
      .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        apply(before, transform);
        before = transform;
      });
    surface.property('__zoom', zoomIdentity).call(behaviour);
    return () => void surface.on('.zoom', null);
  }, [svg]);
}
