import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from 'd3-zoom';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, type RefObject } from 'react';
import { showsDelay, type Spot, type Viewport } from '../../shared/query/timeline/viewport';
import { MARGIN } from './geometry';
import { scalesFor, type Scales } from './scales';
import { isSound } from './zoom';

/** The wheel zooms and a drag pans, unless `isBusy` says that the pointer has hold of something. */
export function useZoom(
  svg: RefObject<SVGSVGElement | null>,
  scales: Scales,
  onView: (viewport: Viewport) => void,
  isBusy: () => boolean,
): void {
  const shown = useRef(scales);
  useLayoutEffect(() => void (shown.current = scales));
  const apply = useEffectEvent((before: ZoomTransform, now: ZoomTransform): void => {
    if (isBusy()) return;
    const { spotAt, lens, width, height } = shown.current;
    // The times that were where a corner of the frame is now.
    const cornerAt = (x: number, y: number): Spot =>
      spotAt({
        x: before.applyX(now.invertX(x + MARGIN.left)) - MARGIN.left,
        y: before.applyY(now.invertY(y + MARGIN.top)) - MARGIN.top,
      });
    const [from, to] = [cornerAt(0, height), cornerAt(width, 0)];
    const processing = [from.at, to.at] as const;
    const viewport: Viewport = showsDelay(lens)
      ? { delay: lens.delay, processing }
      : { event: [from.time, to.time], processing };
    if (!isSound(viewport)) return;
    shown.current = scalesFor({ ...viewport, width, height });
    onView(viewport);
  });
  useEffect(() => {
    let before = zoomIdentity;
    const surface = select(svg.current!);
    const behaviour = zoom<SVGSVGElement, unknown>()
      .clickDistance(3)
      .filter((event: MouseEvent) => event.type !== 'dblclick' && !event.button)
      .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        apply(before, transform);
        before = transform;
      });
    surface.property('__zoom', zoomIdentity).call(behaviour);
    return () => void surface.on('.zoom', null);
  }, [svg]);
}
