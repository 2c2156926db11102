import type { ReactNode } from 'react';
import type { Callout, Cause } from '../../shared/insight/why/explanation';
import { showsDelay } from '../../shared/query/timeline/viewport';
import { around, clamp, holds, overlapOf, type Rect } from './geometry';
import { isObstacle, rectOfDot, type Layout } from './layout';
import { stepsFrom, widthOf } from './placer';
import type { Scales } from './scales';

const HEIGHT = 38;
/** What it costs to hide a pixel of a word, and of another callout or a point that one is about. A dot's costs 1. */
const [WORD, VITAL] = [30, 200];

export interface PlacedCallout extends Rect {
  number: number;
  callout: Callout;
}

/** Each callout goes where it hides least, and then as near as it can. */
export function placeCallouts(causes: readonly Cause[], layout: Layout, scales: Scales): PlacedCallout[] {
  const { dots, bars, badges, labels, ink } = layout;
  const shown = causes.flatMap(({ callout }, index) =>
    callout && holds(scales.frame, scales.place(callout)) ? { callout, number: index + 1 } : [],
  );
  const weighed = (rects: readonly Rect[], weight: number): [Rect, number][] =>
    rects.map((rect) => [rect, weight]);
  const obstacles = [
    ...weighed(dots.filter((dot) => !dot.letter && isObstacle(dot, dots)).map(rectOfDot), 1),
    ...weighed([...labels, ...ink], 1),
    ...weighed(
      dots.flatMap(({ letter, y }) => (letter ? around({ x: letter.x, y }, 9) : [])),
      WORD,
    ),
    ...weighed([...badges, ...bars.flatMap(({ tags, rest }) => [...tags, ...(rest ? [rest] : [])])], WORD),
    ...weighed(
      shown.map(({ callout }) => around(scales.place(callout), 16)),
      VITAL,
    ),
  ];
  const placed: PlacedCallout[] = [];
  for (const { callout, number } of shown) {
    const { x, y } = scales.place(callout);
    const width = Math.max(widthOf(callout.title, 600, 11.5), widthOf(callout.detail)) + 38;
    let best = { cost: Infinity, rect: { x: 0, y: 0, width, height: HEIGHT } };
    for (const top of stepsFrom(2, scales.height - HEIGHT - 2, 10)) {
      for (const left of stepsFrom(2, scales.width - width - 2, 24)) {
        const rect = { x: left, y: top, width, height: HEIGHT };
        const far = Math.abs(x - clamp(x, left, left + width)) + Math.abs(y - top - HEIGHT / 2);
        if (far >= best.cost || placed.some((other) => overlapOf(other, rect) > 0)) continue;
        const cost = obstacles.reduce((sum, [other, weight]) => sum + weight * overlapOf(rect, other), far);
        if (cost < best.cost) best = { cost, rect };
      }
    }
    // Why tells all of it anyway.
    if (best.cost === Infinity || width > scales.width - 4) continue;
    placed.push({ ...best.rect, number, callout });
    obstacles.push([{ x: best.rect.x - 6, y: best.rect.y - 6, width: width + 12, height: HEIGHT + 12 }, 1]);
  }
  return placed;
}

/** The lines from the callouts to what they are about. They go under the plot's words. */
export function Leaders({ placed, scales }: { placed: readonly PlacedCallout[]; scales: Scales }): ReactNode {
  return (
    <g className="plot-callouts">
      {placed.map(({ callout, number, ...box }) => {
        const { kind, time, at } = callout;
        const [{ x, y }, middle] = [scales.place(callout), box.y + HEIGHT / 2];
        const radius = kind === 'limit' ? 4 : 11;
        const undelayed = scales.yOf(showsDelay(scales.lens) ? 0 : time);
        const start =
          Math.abs(middle - y) > radius
            ? `M${x} ${y + Math.sign(middle - y) * radius}V${middle}`
            : `M${x + Math.sign(box.x - x) * radius} ${middle}`;
        return (
          <g key={number}>
            <path data-kind={kind} d={`${start}H${clamp(x, box.x, box.x + box.width)}`} />
            {kind === 'delay' && Math.abs(undelayed - y) > 14 && undelayed <= scales.height && (
              <path d={`M${x} ${y + Math.sign(at - time) * radius}V${undelayed}m-4 0h8`} />
            )}
            <circle cx={x} cy={y} r={radius} data-kind={kind} />
          </g>
        );
      })}
    </g>
  );
}

export function Callouts({ placed }: { placed: readonly PlacedCallout[] }): ReactNode {
  return (
    <g className="plot-callouts">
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
