import type { ReactNode } from 'react';
import { groupBy } from '../../shared/base/group-by';
import { formatTime, type TimeStyle } from '../../shared/base/time-text';
import { formatNumber, shorten } from '../../shared/base/words';
import type { LaneStatus } from '../../shared/query/timeline/lanes';
import { showsDelay, type Spot } from '../../shared/query/timeline/viewport';
import type { LayerProps } from './Density';
import { clamp, MARGIN } from './geometry';
import { widthOf } from './placer';
import { lookOf, shapeOf } from './shapes';

/** A line of words, and the track under it. */
const [WORDS, TRACK, LANE_HEIGHT] = [14, 9, 25];

interface LanesProps extends LayerProps {
  lanes: readonly LaneStatus[];
  more: number;
  top: number;
  cursor: { frame: number; at: number };
  style: TimeStyle;
}

/** How many lanes a plot of this height has room for. */
export const lanesFitting = (height: number): number =>
  height < 240 ? 0 : Math.max(2, Math.floor(height / 4 / LANE_HEIGHT));

export const lanesHeight = (lanes: number): number => (lanes === 0 ? 0 : lanes * LANE_HEIGHT + 4);

/** Each partition's rows, on the axis that the plot has across. Against event time, its watermark too. */
export function Lanes({ lanes, more, top, picture, scales, cursor, style }: LanesProps): ReactNode {
  const { xOf, place, width, lens } = scales;
  const acrossOf = (spots: readonly Spot[]): number[] =>
    spots.map((spot) => place(spot).x).filter((x) => x >= 0 && x <= width);
  const rest = `and ${formatNumber(more)} more, further ahead or idle`;
  return (
    <g className="plot-lanes" transform={`translate(0 ${top})`}>
      {lanes.map(({ index, name, watermark, holds, idle, note: whole }, row) => {
        const x = clamp(xOf(showsDelay(lens) ? cursor.at : watermark), 0, width);
        const own = picture.dots.filter(
          (dot) => dot.lane === index && !dot.undone && dot.frame <= cursor.frame,
        );
        const crowd = acrossOf((picture.laneSpots[index] ?? []).filter(({ at }) => at <= cursor.at));
        const time = watermark === -Infinity ? '' : formatTime(watermark, style);
        const freeBeside = (words: string): number =>
          width + MARGIN.right - widthOf(`${time}  ${words}`, 500) - 20;
        // In a narrow plot, a cause goes without its consequence.
        const note = freeBeside(whole) < widthOf(name, 600) ? whole.split(':')[0]! : whole;
        const free = freeBeside(note);
        const shown = shorten(name, Math.max(8, Math.floor((name.length * free) / widthOf(name, 600))));
        const others = [rest, `+${formatNumber(more)} more`].find(
          (text) => widthOf(text) < free - widthOf(shown, 600) - MARGIN.right,
        );
        return (
          <g
            key={index}
            className="plot-lane"
            data-holds={holds}
            data-idle={idle}
            transform={`translate(0 ${row * LANE_HEIGHT + WORDS})`}
          >
            <text y={-3}>
              <tspan className="plot-lane-name">
                {shown}
                {shown !== name && <title>{name}</title>}
              </tspan>
              <tspan className="plot-lane-time" dx={8}>
                {time}
              </tspan>{' '}
              {note}
            </text>
            {more > 0 && row === lanes.length - 1 && (
              <text className="plot-lane-more" x={others ? width : -8} y={-3} textAnchor="end">
                {others ?? `+${formatNumber(more)} more`}
              </text>
            )}
            <rect className="plot-lane-track" width={width} height={TRACK} rx={3} />
            <rect className="plot-lane-past" width={x} height={TRACK} rx={3} />
            <path
              className="plot-cells"
              d={crowd.map((each) => `M${each - 2} 2.5h4v4h-4z`).join('')}
              opacity={0.6}
            />
            {[...groupBy(own, (dot) => lookOf(dot.fate))].map(([look, dots]) => (
              <g key={look} className="plot-dot" data-look={look}>
                <path
                  d={[...new Set(acrossOf(dots).map(Math.round))]
                    .map((each) => shapeOf(look, each, TRACK / 2, look === 'on-time' ? 2.4 : 3.2))
                    .join('')}
                />
              </g>
            ))}
            {!showsDelay(lens) && <path className="plot-lane-watermark" d={`M${x} 0v${TRACK + 1}`} />}
          </g>
        );
      })}
    </g>
  );
}
