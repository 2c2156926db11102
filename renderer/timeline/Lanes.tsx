import type { ReactNode } from 'react';
import { groupBy } from '../../shared/base/group-by';
import { formatTime, type TimeStyle } from '../../shared/base/time-text';
import { formatNumber, shorten } from '../../shared/base/words';
import type { LaneStatus } from '../../shared/query/timeline/lanes';
import type { Picture } from '../../shared/query/timeline/picture';
import { CHARACTER, clamp, LANE_HEIGHT, MARGIN, type Scales } from './geometry';
import { lookOf, shapeOf } from './shapes';

interface LanesProps {
  lanes: readonly LaneStatus[];
  more: number;
  picture: Picture;
  scales: Scales;
  frame: number;
  style: TimeStyle;
}

export function lanesHeight(lanes: number, more: number): number {
  return lanes === 0 ? 0 : lanes * LANE_HEIGHT + 14 + (more > 0 ? 14 : 0);
}

/** Each partition's rows and watermark, on the plot's axis of event time. */
export function Lanes({
  lanes,
  more,
  picture,
  scales: { xOf, width, height },
  frame,
  style,
}: LanesProps): ReactNode {
  const inView = (time: number): boolean => xOf(time) >= 0 && xOf(time) <= width;
  return (
    <g className="plot-lanes" transform={`translate(0 ${height + MARGIN.bottom + 8})`}>
      {lanes.map(({ index, name, watermark, holds, idle, note }, row) => {
        const x = clamp(xOf(watermark), 0, width);
        const own = picture.dots.filter(
          (dot) => dot.lane === index && dot.frame <= frame && inView(dot.time),
        );
        const strip = (picture.laneTimes[index] ?? []).filter((time) => inView(time) && time <= watermark);
        const time = watermark === -Infinity ? '' : formatTime(watermark, style);
        const after = Math.max(x, ...own.map((dot) => xOf(dot.time))) + 10;
        const fits = after + (time.length + note.length + 2) * CHARACTER < width + MARGIN.right;
        return (
          <g
            key={index}
            className="plot-lane"
            data-holds={holds}
            data-idle={idle}
            transform={`translate(0 ${row * LANE_HEIGHT})`}
          >
            <text className="plot-lane-name" x={-8} y={13} textAnchor="end">
              {shorten(name, 11)}
              <title>{name}</title>
            </text>
            <rect className="plot-lane-track" width={width} height={18} rx={3} />
            <rect className="plot-lane-past" width={x} height={18} rx={3} />
            <path
              className="plot-cells"
              d={strip.map((each) => `M${xOf(each)} 7h4v4h-4z`).join('')}
              opacity={0.6}
            />
            {[...groupBy(own, (dot) => lookOf(dot.fate))].map(([look, dots]) => (
              <g key={look} className="plot-dot" data-look={look}>
                <path
                  d={dots
                    .map((dot) => shapeOf(look, xOf(dot.time), 9, look === 'on-time' ? 2.4 : 3.4))
                    .join('')}
                />
              </g>
            ))}
            <path className="plot-lane-watermark" d={`M${x} -1v20`} />
            {!fits && (
              <rect
                className="plot-lane-past"
                x={x - 12 - (time.length + note.length + 1) * 6}
                width={(time.length + note.length + 1) * 6 + 10}
                height={18}
              />
            )}
            <text x={fits ? after : x - 6} y={13} textAnchor={fits ? 'start' : 'end'}>
              <tspan className="plot-lane-time">{time}</tspan> {note}
            </text>
          </g>
        );
      })}
      {more > 0 && (
        <text y={lanes.length * LANE_HEIGHT + 10}>and {formatNumber(more)} more, further ahead or idle</text>
      )}
    </g>
  );
}
