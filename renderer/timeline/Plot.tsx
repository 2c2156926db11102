import { useId, useMemo, useRef, useState, type MouseEvent, type PointerEvent, type ReactNode } from 'react';
import type { TimeStyle } from '../../shared/base/time-text';
import type { Explanation } from '../../shared/insight/why/explanation';
import type { Ticket } from '../../shared/protocol/host';
import type { Dot } from '../../shared/query/timeline/dots';
import type { Spot } from '../../shared/query/timeline/holds';
import type { Viewport } from '../../shared/query/timeline/viewport';
import type { Position } from '../canvas/layout';
import { ask, SKIP, useQuery } from '../state/query';
import { pick, useView } from '../state/view';
import { goTo, pause } from '../transport/playback';
import { Sentence } from '../ui/Text';
import { useSize, type Size } from '../ui/use-size';
import { Axes, CursorLine } from './Axes';
import { Callouts } from './Callouts';
import { clamp, MARGIN, scalesFor, snapped } from './geometry';
import { Ground } from './Ground';
import { isFreeSpot, targetAt, type Target } from './hit';
import { Lanes, lanesHeight } from './Lanes';
import { Legend } from './Legend';
import { Badges, Bars, DotMarks } from './Marks';
import { addRow, RowDrag } from './row-editing';
import { placeBars } from './tags';
import { useZoom } from './use-zoom';
import './timeline.css';

export interface PlotProps {
  /** The shown run by default. Any other can be looked at, but not picked in or edited. */
  ticket?: Ticket;
  node: string;
  viewport: Viewport;
  onView: (viewport: Viewport) => void;
  cursor: { frame: number; at: number };
  style: TimeStyle;
  explanation?: Explanation;
}

/** In pixels: a drag must go this far along an axis to change that time. */
const SLACK = 4;

/** One node's timeline. It fills a flex column. */
export function Plot(props: PlotProps): ReactNode {
  const [ref, size] = useSize();
  return (
    <div className="plot-frame" ref={ref}>
      {size.height > 90 && <SizedPlot {...props} size={size} />}
    </div>
  );
}

function SizedPlot({
  ticket,
  node,
  viewport,
  onView,
  cursor,
  style,
  explanation,
  size,
}: PlotProps & { size: Size }): ReactNode {
  const svg = useRef<SVGSVGElement>(null);
  const clip = useId();
  const key = useView((view) => view.key);
  const { lanes = [], more = 0 } =
    useQuery('lanes', size.height > 260 ? { node, frame: cursor.frame } : SKIP, ticket) ?? {};
  const width = size.width - MARGIN.left - MARGIN.right;
  const height = size.height - MARGIN.top - MARGIN.bottom - lanesHeight(lanes.length, more);
  const scales = useMemo(() => scalesFor(viewport, width, height), [viewport, width, height]);
  const picture = useQuery('picture', { node, lens: { ...viewport, width, height }, key }, ticket);
  const bars = useMemo(() => (picture ? placeBars(picture, scales) : []), [picture, scales]);
  const lit = useMemo(() => new Set(explanation?.records), [explanation]);
  const obstacles = useMemo(
    () => [
      ...bars.map(({ left, right, y }) => ({ x: left, y: y - 14, width: right - left, height: 24 })),
      ...(picture?.dots ?? [])
        .slice(0, 400)
        .map(({ time, at }) => ({ x: scales.xOf(time) - 9, y: scales.yOf(at) - 9, width: 18, height: 18 })),
    ],
    [bars, picture, scales],
  );
  const [hover, setHover] = useState<Target & Position>();
  const drag = useRef<Position & { dot: Dot; moving?: RowDrag }>(undefined);
  const canDrag = ticket === undefined && hover?.dot?.editable === true;
  useZoom(svg, scales, onView, () => drag.current !== undefined);

  function pointOf({ clientX, clientY }: MouseEvent): Position {
    const { left, top } = svg.current!.getBoundingClientRect();
    return { x: clientX - left - MARGIN.left, y: clientY - top - MARGIN.top };
  }
  const under = ({ x, y }: Position): Target | undefined => picture && targetAt(x, y, picture, bars, scales);
  const timesAt = ({ x, y }: Position): Spot => ({
    time: snapped(scales.x.invert(x), viewport.event, width),
    at: snapped(scales.y.invert(y), viewport.processing, height),
  });

  function onPointerDown(event: PointerEvent): void {
    // Panning keeps the browser from taking the focus out of a field, where the keys would then go.
    (document.activeElement as HTMLElement | null)?.blur();
    const dot = under(pointOf(event))?.dot;
    drag.current =
      dot?.editable && ticket === undefined && event.button === 0 ? { ...pointOf(event), dot } : undefined;
    if (drag.current) svg.current!.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: PointerEvent): void {
    const [point, from] = [pointOf(event), event.buttons > 0 ? drag.current : undefined];
    const target = event.buttons > 0 ? undefined : under(point);
    setHover(target && { ...target, ...point });
    const [across, up] = from ? [Math.abs(point.x - from.x) > SLACK, Math.abs(point.y - from.y) > SLACK] : [];
    if (!from || !(across || up || from.moving)) return;
    // The view would otherwise stretch to follow the dot, and move it from under the pointer.
    if (!from.moving) onView(viewport);
    from.moving ??= new RowDrag(from.dot.record);
    const { time, at } = timesAt(point);
    from.moving.move({ time: across ? time : from.dot.time, at: up ? at : undefined });
  }

  function onClick(event: MouseEvent): void {
    const point = pointOf(event);
    const target = under(point);
    if (drag.current?.moving || ticket !== undefined) return;
    pause();
    useView.setState({ nodes: [], edges: [] });
    if (point.x < 0) void ask('frameAt', scales.y.invert(point.y)).then((frame) => goTo(frame ?? 0));
    else pick(target?.mark, target?.frame);
  }

  function onDoubleClick(event: MouseEvent): void {
    const point = pointOf(event);
    const onLabel = (event.target as Element).closest('.plot-tag, .plot-callouts');
    if (ticket === undefined && !onLabel && isFreeSpot(point.x, point.y, under(point), scales))
      void addRow(node, key, timesAt(point));
  }

  return (
    <>
      {/* The keyboard reaches every mark by stepping, and by the search in Why. */}
      {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions */}
      <svg
        ref={svg}
        className="plot"
        data-drawn={picture && (ticket ?? 'shown')}
        role="img"
        aria-label={`Timeline of ${node}: event time across, processing time up`}
        {...size}
        style={{ cursor: canDrag ? 'grab' : hover ? 'pointer' : undefined }}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onLostPointerCapture={() => drag.current?.moving?.end()}
        onPointerLeave={() => setHover(undefined)}
        onClick={onClick}
        onDoubleClick={onDoubleClick}
      >
        <clipPath id={clip}>
          <rect y={-8} width={width} height={height + 8} />
        </clipPath>
        <g transform={`translate(${MARGIN.left} ${MARGIN.top})`}>
          <Axes scales={scales} style={style} />
          {picture && (
            <>
              <g clipPath={`url(#${clip})`}>
                <Ground picture={picture} scales={scales} />
                <rect
                  className="plot-veil"
                  x={1}
                  y={-8}
                  width={width}
                  height={clamp(scales.yOf(cursor.at) - 1, 0, height) + 8}
                />
              </g>
              <CursorLine scales={scales} style={style} at={cursor.at} />
              <g clipPath={`url(#${clip})`}>
                <Bars
                  bars={bars}
                  frame={cursor.frame}
                  picked={explanation?.mark.kind === 'pane' ? explanation.mark.record : undefined}
                />
                <DotMarks picture={picture} scales={scales} frame={cursor.frame} lit={lit} />
                {explanation && (
                  <Callouts causes={explanation.causes} obstacles={obstacles} scales={scales} />
                )}
              </g>
              {!picture.boxes && (
                <text className="plot-halo" x={10} y={14}>
                  Zoom in, or choose a key, to see each window.
                </text>
              )}
              <Badges picture={picture} scales={scales} frame={cursor.frame} />
              <Legend picture={picture} width={width} />
              <Lanes
                lanes={lanes}
                more={more}
                picture={picture}
                scales={scales}
                frame={cursor.frame}
                style={style}
              />
            </>
          )}
        </g>
      </svg>
      {hover && <Tooltip target={hover} ticket={ticket} flipped={hover.x > width / 2} canDrag={canDrag} />}
    </>
  );
}

function Tooltip({
  target,
  ticket,
  flipped,
  canDrag,
}: {
  target: Target & Position;
  ticket?: Ticket;
  flipped: boolean;
  canDrag: boolean;
}): ReactNode {
  const sentence = useQuery('narrate', target.frame ?? SKIP, ticket);
  if (!sentence) return null;
  const place = {
    left: target.x + MARGIN.left + (flipped ? -16 : 16),
    top: target.y + MARGIN.top,
    translate: `${flipped ? -100 : 0}% ${target.y > 100 ? -100 : 0}%`,
  };
  return (
    <div className="floating plot-tooltip" role="tooltip" style={place}>
      <Sentence of={sentence} />
      {canDrag && <p className="faint">Drag to change its times. Double-click a free spot to add a row.</p>}
    </div>
  );
}
