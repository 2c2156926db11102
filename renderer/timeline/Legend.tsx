import type { ReactNode } from 'react';
import type { Picture } from '../../shared/query/timeline/picture';
import type { Timing } from '../../shared/trace/records';
import { MARGIN } from './geometry';
import { clockTitle, lookOf, shapeOf, type Look } from './shapes';

const dot = (look: Look, square = false, reread = false): ReactNode => (
  <g className="plot-dot" data-look={look} data-reread={reread}>
    <path d={shapeOf(look, 6, 0, 4, square)} />
  </g>
);
const wash = (name: string): ReactNode => (
  <rect className={`${name} plot-swatch`} y={-5} width={12} height={10} rx={2} />
);
const line = (name: string, timing?: Timing): ReactNode => (
  <path className={name} data-timing={timing} d={timing === 'late' ? 'M0 -1.5h13m0 3h-13' : 'M0 0h13'} />
);

/** Only what the picture has, the most telling first. */
function entriesFor({
  dots,
  density,
  boxes = [],
  bars,
  holds,
  links,
  rules,
  legend,
  watermark,
  engine,
}: Picture): [string, ReactNode][] {
  const has = (look: Look): boolean => dots.some(({ fate }) => lookOf(fate) === look);
  const fired = (timing: Timing): boolean => bars.some((bar) => bar.timing === timing);
  const sided = dots.some(({ right }) => right);
  const all: [boolean, string, ReactNode][] = [
    [has('on-time') || !!density, sided ? 'Left' : 'On time', dot('on-time')],
    [sided, legend.right ?? 'Right', dot('on-time', true)],
    [has('late'), 'Late, accepted', dot('late')],
    [has('dropped'), 'Dropped', dot('dropped')],
    [watermark.length > 0, clockTitle(engine), line('plot-watermark')],
    [has('passed-over'), legend.rejected ?? 'Left out', dot('passed-over')],
    [dots.some(({ reread }) => reread), 'Read again', dot('on-time', false, true)],
    [fired('early'), 'Early pane', line('plot-bar', 'early')],
    [fired('on-time'), 'Pane', line('plot-bar', 'on-time')],
    [fired('late'), 'Late pane', line('plot-bar', 'late')],
    [links.length > 0, legend.link ?? 'Pair', line('plot-link')],
    [holds.some(({ reach }) => reach), legend.reach ?? '', line('plot-reach')],
    [holds.length > 0, 'Kept', line('plot-hold')],
    [boxes.length > 0, 'Open', wash('plot-open')],
    [boxes.some((box) => box.passedAt < box.closedAt), 'Takes late rows', wash('plot-lateness')],
    [rules.length > 0, rules[0]?.checkpoint === undefined ? 'Batch' : 'Barrier', line('plot-rule')],
    [bars.some(({ tags }) => tags.some(({ passed }) => passed)), 'Passed filter', wash('plot-cells')],
  ];
  return all.flatMap(([shown, name, sign]) => (shown ? [[name, sign] as [string, ReactNode]] : []));
}

export function Legend({ picture, width }: { picture: Picture; width: number }): ReactNode {
  const placed: { name: string; sign: ReactNode; x: number }[] = [];
  let used = 0;
  for (const [name, sign] of entriesFor(picture)) {
    const own = name.length * 5.7 + 30;
    if (used + own > width - 30) break;
    placed.push({ name, sign, x: used });
    used += own;
  }
  return (
    <g className="plot-legend" transform={`translate(${width + MARGIN.right - used} -18)`}>
      {placed.map(({ name, sign, x }) => (
        <g key={name} transform={`translate(${x} 0)`}>
          {sign}
          <text x={17} y={4}>
            {name}
          </text>
        </g>
      ))}
    </g>
  );
}
