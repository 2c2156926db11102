import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { SweepPoint } from '../../shared/insight/what-if/sweep';
import { clamp } from '../timeline/geometry';
import { useSize } from '../ui/use-size';
import { DOT_RADIUS, labelsFor } from './labels';

const EDGE = { left: 52, right: 32, top: 42, bottom: 38 };

export interface SweepMeasure {
  title: string;
  of: (point: SweepPoint) => number | null;
  text: (value: number) => string;
  /** The round steps for its axis, if not 1, 2, 5, 10 and so on. */
  steps?: readonly number[];
}

interface ChartProps {
  points: readonly SweepPoint[];
  across: SweepMeasure;
  up: SweepMeasure;
  label: (point: SweepPoint) => string;
  current?: SweepPoint;
  onTake: (point: SweepPoint) => void;
}

/** Round ticks that take in 0 and all the values, with no more than about `room` steps between them. */
function ticksOver(values: readonly number[], { steps = [] }: SweepMeasure, room: number): number[] {
  const [least, most] = [Math.min(0, ...values), Math.max(1, ...values)];
  const finest = Math.max(1, (most - least) / clamp(Math.floor(room), 1, 5));
  const decimal = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(finest)));
  const step = [...steps, ...decimal].find((each) => each >= finest)!;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** What each value loses against what it costs. A line joins those that no other beats on both. */
export function SweepChart({ points, across, up, label, current, onTake }: ChartProps): ReactNode {
  const [ref, { width, height }] = useSize();
  const spots = points
    .flatMap((point) =>
      across.of(point) === null ? [] : { point, cost: across.of(point)!, loss: up.of(point)! },
    )
    .sort((a, b) => a.cost - b.cost || a.loss - b.loss);
  const [costs, losses] = [
    ticksOver(
      spots.map(({ cost }) => cost),
      across,
      (width - EDGE.left - EDGE.right) / 56,
    ),
    ticksOver(
      spots.map(({ loss }) => loss),
      up,
      (height - EDGE.top - EDGE.bottom) / 22,
    ),
  ];
  const x = scaleLinear([costs[0]!, costs.at(-1)!], [EDGE.left, width - EDGE.right]);
  const y = scaleLinear([0, losses.at(-1)!], [height - EDGE.bottom, EDGE.top]);
  const frontier = spots.filter(({ loss }, index) =>
    spots.slice(0, index).every((other) => other.loss > loss),
  );
  const labels = labelsFor(
    spots.map(({ point, cost, loss }) => ({
      x: x(cost),
      y: y(loss),
      name: label(point),
      current: point === current,
    })),
    { x: EDGE.left - 6, y: 16, width: width - EDGE.left, height: height - EDGE.bottom - 9 },
  );
  // The value in use is drawn last, so that no other hides it.
  const drawn = spots.toReversed().sort((a, b) => Number(a.point === current) - Number(b.point === current));
  return (
    <div className="sweep-frame" ref={ref}>
      {height > 80 && (
        <svg
          className="plot sweep-chart"
          width={width}
          height={height}
          role="img"
          aria-label={`${up.title} against ${across.title.toLowerCase()}`}
        >
          {losses.map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line className="plot-grid" x1={EDGE.left} x2={width - EDGE.right} />
              <text x={EDGE.left - 10} y={4} textAnchor="end">
                {up.text(tick)}
              </text>
            </g>
          ))}
          {costs.map((tick) => (
            <text key={tick} x={x(tick)} y={height - EDGE.bottom + 19} textAnchor="middle">
              {across.text(tick)}
            </text>
          ))}
          <text className="plot-title" x={16} y={12}>
            ↑ {up.title}
          </text>
          <text className="plot-title" x={width - 16} y={height - 3} textAnchor="end">
            {across.title} →
          </text>
          <polyline points={frontier.map(({ cost, loss }) => `${x(cost)},${y(loss)}`).join(' ')} />
          {drawn.map(({ point, cost, loss }) => (
            <circle
              key={label(point)}
              cx={x(cost)}
              cy={y(loss)}
              r={DOT_RADIUS}
              data-lossless={loss === 0}
              data-current={point === current}
              onClick={() => onTake(point)}
            >
              <title>{`Take ${label(point)}`}</title>
            </circle>
          ))}
          {labels.map(
            ({ leader }, index) =>
              leader && (
                <line
                  key={index}
                  className="sweep-leader"
                  x1={leader[0].x}
                  y1={leader[0].y}
                  x2={leader[1].x}
                  y2={leader[1].y}
                />
              ),
          )}
          {labels.map((each, index) => (
            <text
              key={index}
              className="plot-halo sweep-label"
              x={each.x + each.width / 2}
              y={each.y + each.height - 2}
              textAnchor="middle"
            >
              {each.text}
            </text>
          ))}
        </svg>
      )}
    </div>
  );
}
