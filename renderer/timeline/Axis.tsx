import type { ReactNode } from 'react';
import type { TimeStyle } from '../../shared/base/time-text';
import type { Range, Viewport } from '../../shared/query/timeline/viewport';
import { widthOf } from './placer';
import type { Scales } from './scales';
import { ticksAcross, type Tick } from './ticks';

export interface AxesProps<Of extends Viewport = Viewport> {
  scales: Scales<Of>;
  style: TimeStyle;
  /** The cursor's processing time. */
  at: number;
}

/** A tick within `clear` keeps its line, and loses its label. */
export function AxisAcross({
  range,
  scales: { xOf, width, height },
  style,
  clear: [from, to] = [-Infinity, -Infinity],
}: Omit<AxesProps, 'at'> & { range: Range; clear?: Range }): ReactNode {
  return ticksAcross(range, width, style).map(({ value, text }) => (
    <g key={value} transform={`translate(${xOf(value)} 0)`}>
      <line className="plot-grid" y2={height + 4} />
      {(xOf(value) + widthOf(text) / 2 < from || xOf(value) - widthOf(text) / 2 > to) && (
        <text y={height + 17} textAnchor="middle">
          {text}
        </text>
      )}
    </g>
  ));
}

export function AxisUp({
  ticks,
  scales,
  ruled,
}: {
  ticks: readonly Tick[];
  scales: Scales;
  ruled?: boolean;
}): ReactNode {
  return ticks.map(({ value, text }) => (
    <g key={value} transform={`translate(0 ${scales.yOf(value)})`}>
      <line className="plot-edge" x1={-4} />
      {ruled && <line className={value === 0 ? 'plot-diagonal' : 'plot-grid'} x2={scales.width} />}
      <text x={-8} y={4} textAnchor="end">
        {text}
      </text>
    </g>
  ));
}

/** The cursor's time, centred on a point of its axis. */
export function CursorPill({ text, x, y }: { text: string; x: number; y: number }): ReactNode {
  const width = widthOf(text, 600) + 8;
  return (
    <>
      <rect x={x - width / 2} y={y - 9} width={width} height={18} rx={4} />
      <text x={x} y={y + 4} textAnchor="middle">
        {text}
      </text>
    </>
  );
}
