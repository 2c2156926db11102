import {
  useEffect,
  useRef,
  useState,
  type DOMAttributes,
  type MouseEvent,
  type PointerEvent,
  type RefObject,
} from 'react';
import { ask } from '../state/query';
import { pick, useView } from '../state/view';
import { goTo, pause } from '../transport/playback';
import { DelayDrag } from './delay/delay-drag';
import { holds, MARGIN, type Point } from './geometry';
import type { Target } from './hit';
import { addRow, RowDrag } from './row-editing';
import type { Scales } from './scales';
import { drawingOf } from './views';

/** In pixels: a drag must go this far along an axis to change that time. */
const SLACK = 4;

interface Surface {
  svg: RefObject<SVGSVGElement | null>;
  node: string;
  scales: Scales;
  under: (point: Point) => Target | undefined;
  /** Any run but the shown one can be looked at, but not picked in or edited. */
  isShown: boolean;
  hasMaker: boolean;
  /** The view must stand still while a dot is dragged, or it would move the dot from under the pointer. */
  onHold: (held: boolean) => void;
}

interface Gestures {
  handlers: DOMAttributes<SVGSVGElement>;
  hover?: Target & Point;
  /** Whether it has hold of something, so that a drag is no pan. */
  isBusy: () => boolean;
}

/** Hovering, picking, and dragging a row or the watermark's line. */
export function usePointer({ svg, node, scales, under, isShown, hasMaker, onHold }: Surface): Gestures {
  const { timesAt, movedTo, isOnClock } = drawingOf(scales.lens);
  // Only the place is kept: a step or an edit may put another mark under it.
  const [resting, setResting] = useState<Point>();
  const hovered = resting && under(resting);
  const held = useRef<Target & { from: Point; row?: RowDrag; line?: DelayDrag; isOver?: boolean }>(undefined);

  // A key can take the plot away during a drag, or move it from under the pointer.
  useEffect(
    () => () => (held.current?.isOver ? undefined : (held.current?.row ?? held.current?.line)?.cancel()),
    [scales.width, scales.height],
  );

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = svg.current!.getBoundingClientRect();
    return { x: clientX - left - MARGIN.left, y: clientY - top - MARGIN.top };
  }

  function onPointerDown(event: PointerEvent): void {
    // Panning keeps the browser from taking the focus out of a field, where the keys would then go.
    (document.activeElement as HTMLElement | null)?.blur();
    const [from, target] = [pointOf(event), under(pointOf(event))];
    const canDrag = target?.dot?.editable || (target?.lag && hasMaker);
    held.current = canDrag && isShown && event.button === 0 ? { ...target, from } : undefined;
    if (held.current) svg.current!.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: PointerEvent): void {
    const [point, drag] = [pointOf(event), event.buttons > 0 ? held.current : undefined];
    setResting(event.buttons > 0 ? undefined : point);
    if (!drag) return;
    const moved = [Math.abs(point.x - drag.from.x) > SLACK, Math.abs(point.y - drag.from.y) > SLACK];
    if (
      drag.lag &&
      !drag.line &&
      moved[0] &&
      Math.abs(point.x - drag.from.x) > Math.abs(point.y - drag.from.y)
    ) {
      // Sideways, it was meant as a pan.
      held.current = undefined;
    } else if (drag.lag && (moved[1] || drag.line)) {
      const y = Math.max(-MARGIN.top, scales.yOf(drag.lag.lag) + point.y - drag.from.y);
      const { time, at } = scales.spotAt({ x: 0, y });
      void (drag.line ??= new DelayDrag(node, drag.lag.at)).move(at - time - drag.lag.lag);
    } else if (!drag.lag && (moved.includes(true) || drag.row)) {
      if (!drag.row) onHold(true);
      (drag.row ??= new RowDrag(drag.dot!.record)).move(movedTo(point, drag.dot!, moved, scales));
    }
  }

  function onLostPointerCapture(): void {
    if (held.current) held.current.isOver = true;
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
    if (isOnClock(point, scales) || (target?.lag && !target.mark))
      void ask('frameAt', scales.spotAt(point).at).then((frame) => goTo(frame ?? 0));
    else pick(target?.mark, target?.frame);
  }

  function onDoubleClick(event: MouseEvent): void {
    const [point, target] = [pointOf(event), under(pointOf(event))];
    const onWords = (event.target as Element).closest('.plot-tag, .plot-callouts, .plot-title');
    const isFree = holds(scales.frame, point) && !onWords && (!target || target.mark?.kind === 'entry');
    if (isShown && isFree) void addRow(node, useView.getState().key, timesAt(point, scales));
  }

  const onPointerLeave = (): void => setResting(undefined);
  return {
    handlers: { onPointerDown, onPointerMove, onLostPointerCapture, onPointerLeave, onClick, onDoubleClick },
    hover: hovered && { ...hovered, ...resting },
    isBusy: () => held.current !== undefined && !held.current.isOver,
  };
}
