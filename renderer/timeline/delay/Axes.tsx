import type { ReactNode } from 'react';
import type { Delays, Range } from '../../../shared/query/timeline/viewport';
import { AxisAcross, AxisUp, CursorPill, type AxesProps } from '../Axis';
import { clamp, MARGIN } from '../geometry';
import { widthOf } from '../placer';
import { cursorText, titleAcross } from '../ticks';
import { RAIL } from './layout';
import { delayTicks } from './ticks';

/** Where the cursor's time stands on the axis; undefined while it is out of view. */
function pillOf({
  scales: { xOf, width, lens },
  style,
  at,
}: AxesProps): { text: string; x: number; span: Range } | undefined {
  const text = cursorText(at, lens.processing, style);
  const half = widthOf(text, 600) / 2 + 6;
  const x = Math.min(xOf(at), width + MARGIN.right - half);
  return xOf(at) < 0 || xOf(at) > width ? undefined : { text, x, span: [x - half, x + half] };
}

export function Axes(props: AxesProps<Delays>): ReactNode {
  const { scales, style } = props;
  const { width, height, yOf, spotAt, lens } = scales;
  const delayAt = (y: number): number => {
    const { time, at } = spotAt({ x: 0, y });
    return at - time;
  };
  const ticks = delayTicks([delayAt(height - RAIL - 4), delayAt(0)], lens.delay.origin, yOf);
  return (
    <g className="plot-axes">
      <AxisAcross range={lens.processing} scales={scales} style={style} clear={pillOf(props)?.span} />
      <AxisUp ticks={ticks.filter(({ text }) => widthOf(text) < MARGIN.left - 8)} scales={scales} ruled />
      <path className="plot-edge" d={`M0 0V${height}H${width}`} />
      <text className="plot-title" x={width} y={height + 35} textAnchor="end">
        {titleAcross('Processing time', lens.processing, style)}
      </text>
    </g>
  );
}

/** What lies after the cursor is faint. */
export function Cursor(props: AxesProps): ReactNode {
  const { xOf, width, height } = props.scales;
  const [x, pill] = [xOf(props.at), pillOf(props)];
  const left = clamp(x + 1, 1, width);
  return (
    <>
      <rect className="plot-veil" x={left} y={-8} width={width - left} height={height + 7} />
      {pill && (
        <g className="plot-cursor">
          <line x1={x} x2={x} y2={height + 5} />
          <CursorPill text={pill.text} x={pill.x} y={height + 13} />
        </g>
      )}
    </>
  );
}
