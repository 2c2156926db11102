import { useMemo, type ReactNode } from 'react';
import type { Callout, Cause } from '../../shared/insight/why/explanation';
import { clamp, overlapOf, type Rect, type Scales } from './geometry';

const HEIGHT = 38;
const OFFSETS = [28, 70, 120, 190].flatMap((down) =>
  [18, 80].flatMap(
    (across) =>
      [
        [across, down],
        [-across, -down],
        [across, -down],
        [-across, down],
      ] as const,
  ),
);

interface Placed extends Rect {
  number: number;
  callout: Callout;
}

/** Each callout goes where it hides least. */
function place(
  causes: readonly Cause[],
  obstacles: readonly Rect[],
  { xOf, yOf, width: right, height: bottom }: Scales,
): Placed[] {
  const placed: Placed[] = [];
  for (const [index, { callout }] of causes.entries()) {
    const [x, y] = callout ? [xOf(callout.time), yOf(callout.at)] : [-1, -1];
    if (!callout || x < 0 || x > right || y < 0 || y > bottom) continue;
    const width = Math.max(callout.title.length * 6.5, callout.detail.length * 5.9) + 40;
    const options = OFFSETS.map(([across, down]) => {
      const rect = {
        x: clamp(across > 0 ? x + across : x + across - width, 2, right - width - 2),
        y: clamp(y + down - HEIGHT / 2, 2, bottom - HEIGHT - 24),
        width,
        height: HEIGHT,
      };
      const hidden =
        obstacles.reduce((sum, other) => sum + overlapOf(rect, other), 0) +
        placed.reduce(
          (sum, other) => sum + 9 * overlapOf(rect, { ...other, y: other.y - 6, height: HEIGHT + 12 }),
          0,
        );
      return {
        rect,
        cost:
          hidden +
          9 * overlapOf(rect, { x: x - 12, y: y - 12, width: 24, height: 24 }) +
          Math.hypot(across, down),
      };
    });
    placed.push({ ...options.sort((a, b) => a.cost - b.cost)[0]!.rect, number: index + 1, callout });
  }
  return placed;
}

export function Callouts({
  causes,
  obstacles,
  scales,
}: {
  causes: readonly Cause[];
  obstacles: readonly Rect[];
  scales: Scales;
}): ReactNode {
  const placed = useMemo(() => place(causes, obstacles, scales), [causes, obstacles, scales]);
  return (
    <g className="plot-callouts">
      {placed.map(({ callout: { kind, time, at }, number, ...box }) => {
        const [x, y, middle] = [scales.xOf(time), scales.yOf(at), box.y + HEIGHT / 2];
        const start = y + Math.sign(middle - y) * (kind === 'limit' ? 4 : 11);
        return (
          <g key={number}>
            <path data-kind={kind} d={`M${x} ${start}V${middle}H${clamp(x, box.x, box.x + box.width)}`} />
            {kind === 'delay' && Math.abs(scales.yOf(time) - y) > 14 && (
              <path d={`M${x} ${y + Math.sign(at - time) * 11}V${scales.yOf(time)}m-4 0h8`} />
            )}
            <circle cx={x} cy={y} r={kind === 'limit' ? 4 : 11} data-kind={kind} />
          </g>
        );
      })}
      {placed.map(({ callout, number, x, y, width }) => (
        <g key={number} transform={`translate(${x} ${y})`}>
          <rect className="plot-note" width={width} height={HEIGHT} rx={6} />
          <rect className="plot-note-number" x={8} y={6} width={15} height={15} rx={4} />
          <text className="plot-note-digit" x={15.5} y={17}>
            {number}
          </text>
          <text className="plot-note-title" x={30} y={17}>
            {callout.title}
          </text>
          <text x={30} y={31}>
            {callout.detail}
          </text>
        </g>
      ))}
    </g>
  );
}
