import type { ReactNode } from 'react';
import type { TwoClocks } from '../../../shared/query/timeline/viewport';
import { AxisAcross, AxisUp, CursorPill, type AxesProps } from '../Axis';
import { clamp } from '../geometry';
import { widthOf } from '../placer';
import { cursorText, ticksOf } from '../ticks';
import { diagonalOf } from './layout';

export function Axes({ scales, style, at }: AxesProps<TwoClocks>): ReactNode {
  const { width, height, yOf } = scales;
  const { event, processing } = scales.lens;
  const [from, to] = diagonalOf(scales) ?? [];
  const ticks = ticksOf(processing, height / 56, style);
  return (
    <g className="plot-axes">
      <AxisAcross range={event} scales={scales} style={style} />
      <AxisUp ticks={ticks.filter(({ value }) => Math.abs(yOf(value) - yOf(at)) > 16)} scales={scales} />
      <path className="plot-edge" d={`M0 0V${height}H${width}`} />
      {from && to && <line className="plot-diagonal" x1={from.x} y1={from.y} x2={to.x} y2={to.y} />}
    </g>
  );
}

/** What lies after the cursor is faint. */
export function Cursor({ scales: { yOf, width, height, lens }, style, at }: AxesProps): ReactNode {
  const [y, text] = [yOf(at), cursorText(at, lens.processing, style)];
  return (
    <>
      <rect className="plot-veil" x={1} y={-8} width={width} height={clamp(y - 1, 0, height) + 8} />
      {y >= 0 && y <= height && (
        <g className="plot-cursor">
          <line x1={-4} x2={width} y1={y} y2={y} />
          <CursorPill text={text} x={-7 - widthOf(text, 600) / 2} y={y} />
        </g>
      )}
    </>
  );
}
