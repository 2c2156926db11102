import type { ReactNode } from 'react';
import { SECOND } from '../../shared/base/duration';
import { formatDay, formatTime, type TimeStyle } from '../../shared/base/time-text';
import { lengthOfRange } from '../../shared/query/timeline/viewport';
import { CHARACTER, MARGIN, ticksOf, type Scales } from './geometry';

interface AxesProps {
  scales: Scales;
  style: TimeStyle;
}

export function Axes({ scales, style }: AxesProps): ReactNode {
  const { width, height, viewport, xOf, yOf } = scales;
  const [from, to] = [
    Math.max(viewport.event[0], viewport.processing[0]),
    Math.min(viewport.event[1], viewport.processing[1]),
  ];
  const angle = (Math.atan2(yOf(to) - yOf(from), xOf(to) - xOf(from)) * 180) / Math.PI;
  const middle = from + (to - from) * 0.36;
  return (
    <g className="plot-axes">
      {ticksOf(viewport.event, width / 110, style).map(({ time, text }) => (
        <g key={time} transform={`translate(${xOf(time)} 0)`}>
          <line className="plot-grid" y2={height + 4} />
          <text y={height + 17} textAnchor="middle">
            {text}
          </text>
        </g>
      ))}
      {ticksOf(viewport.processing, height / 56, style).map(({ time, text }) => (
        <g key={time} transform={`translate(0 ${yOf(time)})`}>
          <line className="plot-edge" x1={-4} />
          <text x={-8} y={4} textAnchor="end">
            {text}
          </text>
        </g>
      ))}
      <path className="plot-edge" d={`M0 0V${height}H${width}`} />
      {from < to && (
        <line className="plot-diagonal" x1={xOf(from)} y1={yOf(from)} x2={xOf(to)} y2={yOf(to)} />
      )}
      {xOf(to) - xOf(from) > 300 && height > 360 && (
        <text transform={`translate(${xOf(middle)} ${yOf(middle)}) rotate(${angle})`} y={22}>
          zero delay
        </text>
      )}
      <text className="plot-title" x={14 - MARGIN.left} y={-14}>
        ↑ Processing time
      </text>
      <text className="plot-title plot-halo" x={width - 6} y={height - 8} textAnchor="end">
        Event time (
        {style.dated ? '' : `${formatDay((viewport.event[0] + viewport.event[1]) / 2, style.zone)}, `}
        {style.zone}) →
      </text>
    </g>
  );
}

/** The cursor's line, and its time over the axis. */
export function CursorLine({ scales, style, at }: AxesProps & { at: number }): ReactNode {
  const y = scales.yOf(at);
  if (y < 0 || y > scales.height) return null;
  const text = formatTime(at, { ...style, dated: false }).slice(
    0,
    lengthOfRange(scales.viewport.processing) > 20 * SECOND ? 8 : 10,
  );
  const width = text.length * CHARACTER + 10;
  return (
    <g className="plot-cursor" transform={`translate(0 ${y})`}>
      <line x2={scales.width} />
      <path d={`M0 0l-5 -4v-2q0 -3 -3 -3h${6 - width}q-3 0 -3 3v12q0 3 3 3h${width - 6}q3 0 3 -3v-2z`} />
      <text x={-5 - width / 2} y={4} textAnchor="middle">
        {text}
      </text>
    </g>
  );
}
