import {
  useRef,
  useState,
  type DOMAttributes,
  type MouseEvent,
  type PointerEvent,
  type RefObject,
} from 'react';
import { pixelsOfClock, showsDelay, type Spot } from '../../shared/query/timeline/viewport';
import { ask } from '../state/query';
import { pick, useView } from '../state/view';
import { goTo, pause } from '../transport/playback';
import { DelayDrag } from './delay/dialling';
import { holds, MARGIN, snapped, type Point } from './geometry';
import type { Target } from './hit';
import { addRow, RowDrag } from './row-editing';
import type { Scales } from './scales';

/** In pixels: a drag must go this far along an axis to change that time. */
const SLACK = 4;

interface Surface {
  svg: RefObject<SVGSVGElement | null>;
  node: string;
  scales: Scales;
  under: (point: Point) => Target | undefined;
  /** Any run but the shown one can be looked at, but not picked in or edited. */
  isShown: boolean;
  hasDial: boolean;
  /** The view must stand still while a dot is dragged, or it would move the dot from under the pointer. */
  onHold: (held: boolean) => void;
}

interface Pointer {
  handlers: DOMAttributes<SVGSVGElement>;
  hover?: Target & Point;
  /** Whether it has hold of something, so that a drag is no pan. */
  isBusy: () => boolean;
}

/** The times at a point, each rounded to what a pixel can tell. */
function timesAt(point: Point, { lens, spotAt }: Scales): Spot {
  const exact = spotAt(point);
  const at = snapped(exact.at, lens.processing, pixelsOfClock(lens));
  if (!showsDelay(lens)) return { time: snapped(exact.time, lens.event, lens.width), at };
  return { time: at - delayAt(point, spotAt), at };
}

function delayAt({ x, y }: Point, spotAt: Scales['spotAt']): number {
  const [here, above] = [spotAt({ x, y }), spotAt({ x, y: y - 1 })];
  return snapped(here.at - here.time, [above.time, here.time], 1);
}

/** Where a dot goes. What its drag has not moved along stays exactly as it was. */
function movedTo(point: Point, dot: Spot, [across, up]: boolean[], scales: Scales): Partial<Spot> {
  const { time, at } = timesAt(point, scales);
  if (!showsDelay(scales.lens)) return { time: across ? time : dot.time, at: up ? at : undefined };
  return { time: (across ? at : dot.at) - (up ? at - time : dot.at - dot.time), at: across ? at : undefined };
}

/** Hovering, picking, and dragging a row or the watermark's line. */
export function usePointer({ svg, node, scales, under, isShown, hasDial, onHold }: Surface): Pointer {
  const [hover, setHover] = useState<Target & Point>();
  const held = useRef<Target & { from: Point; row?: RowDrag; line?: DelayDrag }>(undefined);

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = svg.current!.getBoundingClientRect();
    return { x: clientX - left - MARGIN.left, y: clientY - top - MARGIN.top };
  }

  function onPointerDown(event: PointerEvent): void {
    // Panning keeps the browser from taking the focus out of a field, where the keys would then go.
    (document.activeElement as HTMLElement | null)?.blur();
    const [from, target] = [pointOf(event), under(pointOf(event))];
    const canDrag = target?.dot?.editable || (target?.lag && hasDial);
    held.current = canDrag && isShown && event.button === 0 ? { ...target, from } : undefined;
    if (held.current) svg.current!.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: PointerEvent): void {
    const [point, drag] = [pointOf(event), event.buttons > 0 ? held.current : undefined];
    const target = event.buttons > 0 ? undefined : under(point);
    setHover(target && { ...target, ...point });
    if (!drag) return;
    const moved = [Math.abs(point.x - drag.from.x) > SLACK, Math.abs(point.y - drag.from.y) > SLACK];
    if (drag.lag && (moved[1] || drag.line)) {
      const { time, at } = scales.spotAt({ x: 0, y: scales.yOf(drag.lag.lag) + point.y - drag.from.y });
      void (drag.line ??= new DelayDrag(node, drag.lag.at)).move(at - time - drag.lag.lag);
    } else if (!drag.lag && (moved.includes(true) || drag.row)) {
      if (!drag.row) onHold(true);
      (drag.row ??= new RowDrag(drag.dot!.record)).move(movedTo(point, drag.dot!, moved, scales));
    }
  }

  function onLostPointerCapture(): void {
    held.current?.row?.end();
    void held.current?.line?.end();
    onHold(false);
  }

  function onClick(event: MouseEvent): void {
    const point = pointOf(event);
    if (held.current?.row || held.current?.line || !isShown) return;
    const target = under(point);
    pause();
    useView.setState({ nodes: [], edges: [] });
    const onClock = showsDelay(scales.lens) ? point.y > scales.height : point.x < 0;
    if (onClock || (target?.lag && !target.mark))
      void ask('frameAt', scales.spotAt(point).at).then((frame) => goTo(frame ?? 0));
    else pick(target?.mark, target?.frame);
  }

  function onDoubleClick(event: MouseEvent): void {
    const [point, target] = [pointOf(event), under(pointOf(event))];
    const onWords = (event.target as Element).closest('.plot-tag, .plot-callouts, .plot-title');
    const isFree = holds(scales.frame, point) && !onWords && (!target || target.mark?.kind === 'entry');
    if (isShown && isFree) void addRow(node, useView.getState().key, timesAt(point, scales));
  }

  const onPointerLeave = (): void => setHover(undefined);
  return {
    handlers: { onPointerDown, onPointerMove, onLostPointerCapture, onPointerLeave, onClick, onDoubleClick },
    hover,
    isBusy: () => held.current !== undefined,
  };
}
