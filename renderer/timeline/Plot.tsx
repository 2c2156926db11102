import { useEffect, useId, useMemo, useRef, useState, type ReactNode } from 'react';
import type { TimeStyle } from '../../shared/base/time-text';
import type { Explanation } from '../../shared/insight/why/explanation';
import type { Ticket } from '../../shared/protocol/host';
import type { WatermarkMaker } from '../../shared/query/timeline/lag';
import type { Step } from '../../shared/query/timeline/step';
import { showsDelay, type Viewport } from '../../shared/query/timeline/viewport';
import { SKIP, useQuery } from '../state/query';
import { useView } from '../state/view';
import { Sentence } from '../ui/Text';
import { useSize, type Size } from '../ui/use-size';
import { Grip, LagWords, Trial, TriedLine } from './delay/Trial';
import { gripOf } from './delay/lag';
import { MARGIN, type Point } from './geometry';
import { targetAt, type Target } from './hit';
import { Lanes, lanesFitting, lanesHeight } from './Lanes';
import { Layers } from './Layers';
import { Legend } from './Legend';
import { scalesFor } from './scales';
import { usePointer } from './use-pointer';
import { useZoom } from './use-zoom';
import { drawingOf, viewOf } from './views';
import './timeline.css';

export interface PlotProps {
  id?: string;
  /** The shown run by default. Any other can be looked at, but not picked in or edited. */
  ticket?: Ticket;
  node: string;
  viewport: Viewport;
  onView: (viewport: Viewport) => void;
  cursor: { frame: number; at: number };
  style: TimeStyle;
  explanation?: Explanation;
  step?: Step;
  /** The plot that stands beside it. Both leave as much room for lanes, so that their axes are level. */
  beside?: { ticket: Ticket; node: string };
  /** Set for a run on a part of the rows, of which it gives no counts and no verdicts. */
  isPartial?: boolean;
  onDrawn?: () => void;
}

/** One node's timeline, in the view that its viewport is for. It fills a flex column. */
export function Plot(props: PlotProps): ReactNode {
  const [ref, size] = useSize();
  return (
    <div id={props.id} className="plot-frame" ref={ref}>
      {size.height > 110 && size.width > 160 ? (
        <SizedPlot key={viewOf(props.viewport)} {...props} size={size} />
      ) : (
        size.width > 0 && (
          <p className="plot-cramped faint">No room for the timeline. Make its panel larger.</p>
        )
      )}
    </div>
  );
}

function SizedPlot({ size, ...props }: PlotProps & { size: Size }): ReactNode {
  const { ticket, node, onView, cursor, style, explanation, step, beside, isPartial, onDrawn } = props;
  const svg = useRef<SVGSVGElement>(null);
  const clip = useId();
  const key = useView((view) => view.key);
  const [held, setHeld] = useState<Viewport>();
  const viewport = held ?? props.viewport;
  const view = drawingOf(viewport);

  const most = lanesFitting(size.height);
  const found = useQuery('lanes', most > 0 ? { node, frame: cursor.frame, most } : SKIP, ticket);
  const { lanes = [], more = 0 } = found ?? {};
  // The first picture would otherwise be worked out twice: without its lanes, and then with them.
  const [isLaidOut, setLaidOut] = useState(false);
  if (!isLaidOut && (found || most === 0)) setLaidOut(true);
  const others = useQuery(
    'lanes',
    beside && most > 0 ? { node: beside.node, frame: 0, most } : SKIP,
    beside?.ticket,
  );
  const width = size.width - MARGIN.left - MARGIN.right;
  const height =
    size.height - MARGIN.top - view.bottom - lanesHeight(Math.max(lanes.length, others?.lanes.length ?? 0));
  const scales = useMemo(() => scalesFor({ ...viewport, width, height }), [viewport, width, height]);
  const picture = useQuery(
    'picture',
    isLaidOut ? { node, lens: scales.lens, key, lanes: lanes.map(({ index }) => index) } : SKIP,
    ticket,
  );
  const layout = useMemo(
    () => picture && view.layOut(picture, scales, style),
    [view, picture, scales, style],
  );

  useEffect(() => picture && onDrawn?.(), [picture, onDrawn]);

  const [pointedAt, setPointedAt] = useState<number>();
  const isSettable = ticket === undefined && showsDelay(viewport);
  const at = pointedAt ?? (picture && gripOf(picture, scales)?.lag.at);
  const maker = useQuery('makerAt', isSettable && at !== undefined ? { node, at } : SKIP);
  const { handlers, hover, isBusy } = usePointer({
    svg,
    node,
    scales,
    under: (point) => picture && layout && targetAt(point, picture, layout, scales),
    isShown: ticket === undefined,
    hasMaker: maker !== undefined,
    onHold: (holding) => setHeld(holding ? viewport : undefined),
  });
  if (hover?.lag?.at !== pointedAt) setPointedAt(hover?.lag?.at);
  useZoom(svg, scales, onView, isBusy);
  const canDrag = ticket === undefined && hover?.dot?.editable === true;

  return (
    <>
      {/* The keyboard reaches every mark by stepping, and by the search in Why. */}
      <svg
        ref={svg}
        className="plot"
        data-drawn={picture && (ticket ?? 'shown')}
        data-view={viewOf(viewport)}
        role="img"
        aria-label={`Timeline of ${node}: ${view.description}`}
        {...size}
        style={{
          cursor: canDrag
            ? 'grab'
            : hover?.lag && maker
              ? 'ns-resize'
              : hover && !isPartial
                ? 'pointer'
                : undefined,
        }}
        {...handlers}
      >
        <clipPath id={clip}>
          <rect y={-8} width={width} height={height + 8} />
        </clipPath>
        <g transform={`translate(${MARGIN.left} ${MARGIN.top})`}>
          <view.Axes scales={scales} style={style} at={cursor.at} />
          {picture && layout && (
            <>
              <g clipPath={`url(#${clip})`}>
                <view.Ground picture={picture} scales={scales} />
              </g>
              <view.Cursor scales={scales} style={style} at={cursor.at} />
              <Layers {...{ picture, layout, scales, clip, explanation, step }} frame={cursor.frame} />
              {maker && (
                <>
                  <g clipPath={`url(#${clip})`}>
                    <TriedLine picture={picture} scales={scales} />
                  </g>
                  <Grip picture={picture} scales={scales} />
                </>
              )}
              <Legend picture={picture} title={view.title} width={width} isPartial={isPartial} />
              <Lanes {...{ lanes, more, picture, scales, cursor, style }} top={height + view.bottom} />
            </>
          )}
        </g>
      </svg>
      {hover && picture && !isPartial && (
        <Tooltip
          target={hover}
          clock={picture.clock}
          flipped={hover.x > width / 2}
          {...{ ticket, canDrag, maker }}
        />
      )}
      {isSettable && <Trial node={node} />}
    </>
  );
}

interface TooltipProps {
  target: Target & Point;
  clock: string;
  ticket?: Ticket;
  flipped: boolean;
  canDrag: boolean;
  maker?: WatermarkMaker;
}

function Tooltip({ target, clock, ticket, flipped, canDrag, maker }: TooltipProps): ReactNode {
  const sentence = useQuery('narrate', target.frame ?? SKIP, ticket);
  const words = sentence ? (
    <Sentence of={sentence} />
  ) : (
    target.lag && <LagWords lag={target.lag} clock={clock} maker={maker} />
  );
  if (!words) return null;
  const place = {
    left: target.x + MARGIN.left + (flipped ? -16 : 16),
    top: target.y + MARGIN.top,
    translate: `${flipped ? -100 : 0}% ${target.y > 100 ? -100 : 0}%`,
  };
  return (
    <div className="floating plot-tooltip" role="tooltip" style={place}>
      {words}
      {canDrag && <p className="faint">Drag to change its times. Double-click a free spot to add a row.</p>}
    </div>
  );
}
