import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { SweepPoint } from '../../shared/insight/what-if/sweep';
import { CHARACTER, overlapOf, type Rect } from '../timeline/geometry';
import { useSize } from '../ui/use-size';

const EDGE = { left: 52, right: 40, top: 36, bottom: 36 };

export interface SweepMeasure {
  title: string;
  of: (point: SweepPoint) => number | null;
  text: (value: number) => string;
}

interface ChartProps {
  points: readonly SweepPoint[];
  across: SweepMeasure;
  up: SweepMeasure;
  label: (point: SweepPoint) => string;
  current?: SweepPoint;
  onTake: (point: SweepPoint) => void;
}

/** What each value loses against what it costs. A line joins those that no other beats on both. */
export function SweepChart({ points, across, up, label, current, onTake }: ChartProps): ReactNode {
  const [ref, { width, height }] = useSize();
  const spots = points
    .flatMap((point) =>
      across.of(point) === null ? [] : { point, cost: across.of(point)!, loss: up.of(point)! },
    )
    .sort((a, b) => a.cost - b.cost || a.loss - b.loss);
  const x = scaleLinear(
    [Math.min(0, ...spots.map(({ cost }) => cost)), Math.max(1, ...spots.map(({ cost }) => cost))],
    [EDGE.left, width - EDGE.right],
  ).nice(4);
  const y = scaleLinear(
    [0, Math.max(1, ...spots.map(({ loss }) => loss))],
    [height - EDGE.bottom, EDGE.top],
  ).nice(4);
  const frontier = spots.filter(({ loss }, index) =>
    spots.slice(0, index).every((other) => other.loss > loss),
  );
  const labels: Rect[] = [];
  const named = [...frontier, ...spots].filter(({ point, cost, loss }) => {
    const rect = { x: x(cost), y: y(loss), width: label(point).length * CHARACTER + 10, height: 14 };
    return labels.every((other) => overlapOf(other, rect) === 0) && labels.push(rect);
  });
  return (
    <div className="plot-frame" ref={ref}>
      {height > 80 && (
        <svg
          className="plot sweep-chart"
          width={width}
          height={height}
          role="img"
          aria-label={`${up.title} against ${across.title.toLowerCase()}`}
        >
          {y
            .ticks(4)
            .filter(Number.isInteger)
            .map((tick) => (
              <g key={tick} transform={`translate(0 ${y(tick)})`}>
                <line className="plot-grid" x1={EDGE.left} x2={width - EDGE.right} />
                <text x={EDGE.left - 8} y={4} textAnchor="end">
                  {up.text(tick)}
                </text>
              </g>
            ))}
          {x
            .ticks(4)
            .filter(Number.isInteger)
            .map((tick) => (
              <text key={tick} x={x(tick)} y={height - EDGE.bottom + 17} textAnchor="middle">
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
          {named.map(({ point, cost, loss }) => (
            <text key={label(point)} className="plot-halo" x={x(cost) + 7} y={y(loss) - 7}>
              {label(point)}
            </text>
          ))}
          {spots.toReversed().map(({ point, cost, loss }) => (
            <circle
              key={label(point)}
              cx={x(cost)}
              cy={y(loss)}
              r={5.5}
              data-lossless={loss === 0}
              data-current={point === current}
              onClick={() => onTake(point)}
            >
              <title>{`Take ${label(point)}`}</title>
            </circle>
          ))}
        </svg>
      )}
    </div>
  );
}
