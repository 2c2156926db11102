import type { ReactNode } from 'react';
import { roughDuration } from '../../shared/base/duration';
import { formatNumber, shorten } from '../../shared/base/words';
import type { Picture } from '../../shared/query/timeline/picture';
import type { Fate } from '../../shared/trace/decisions';
import type { Timing } from '../../shared/trace/records';
import { MARGIN } from './geometry';
import { widthOf } from './placer';
import { clockTitle, lagTitle, lookOf, shapeOf, type Look } from './shapes';

const dot = (
  look: Look,
  { square = false, retracts = false, reread = false, undone = false } = {},
): ReactNode => (
  <g className="plot-dot" data-look={look} data-reread={reread} data-undone={undone}>
    <path d={shapeOf(look, 6, 0, 4, square, retracts)} />
  </g>
);
const wash = (name: string): ReactNode => (
  <rect className={`${name} plot-swatch`} y={-5} width={12} height={10} rx={2} />
);
const line = (name: string, timing?: Timing): ReactNode => (
  <path className={name} data-timing={timing} d={timing === 'late' ? 'M0 -1.5h13m0 3h-13' : 'M0 0h13'} />
);

/** Only what the picture has, the most telling first. */
function entriesFor(
  {
    dots,
    density,
    boxes = [],
    bars,
    holds,
    links,
    rules,
    legend,
    clockless,
    watermark,
    lag,
    engine,
    diverts,
    summary: { lost = 0 },
  }: Picture,
  isPartial: boolean,
): [string, ReactNode][] {
  const has = (look: Look): boolean =>
    dots.some(({ fate }) => lookOf(fate) === look) ||
    !!density?.fate.some((fate) => lookOf(fate as Fate) === look);
  const fired = (timing: Timing): boolean => bars.some((bar) => bar.timing === timing);
  const sided = dots.some(({ right }) => right);
  const all: [boolean, string, ReactNode][] = [
    [
      lost > 0,
      `${diverts ? 'To late output' : 'Dropped'}${isPartial ? '' : ` (${formatNumber(lost)})`}`,
      dot('dropped'),
    ],
    [has('on-time'), sided ? 'Left' : clockless ? 'Row' : 'On time', dot('on-time')],
    [sided, legend.right ?? 'Right', dot('on-time', { square: true })],
    [dots.some(({ retracts }) => retracts), 'Takes a row back', dot('on-time', { retracts: true })],
    [dots.some(({ undone }) => undone), 'Drop undone by a crash', dot('dropped', { undone: true })],
    [has('late'), 'Late, accepted', dot('late')],
    [watermark.length > 0, clockTitle(engine), line('plot-watermark')],
    [lag.some((each) => Number.isFinite(each.lag)), lagTitle(engine), line('plot-watermark')],
    [has('passed-over'), legend.rejected ?? 'Left out', dot('passed-over')],
    [dots.some(({ reread }) => reread), 'Read again', dot('on-time', { reread: true })],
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

/** Rows are summed up only when they are too many to read one by one. */
const SUMMED_FROM = 50;

/** How late the rows in view come, in words; the fullest first. */
function summariesOf({ summary, estimated, downtimes, clockless }: Picture): string[] {
  const { receptions, lost, delays } = summary;
  if (receptions === 0) return ['No rows come here in the time in view'];
  if (!delays || receptions < SUMMED_FROM) return [];
  const here = summary.here ?? delays;
  const late = (delay: number): string =>
    `${delays.sampled ? '≈ ' : ''}${roughDuration(Math.abs(delay))}${delay < 0 ? ' early' : ''}`;
  const median = `${estimated ? 'Estimated median' : 'Median'} delay ${late(delays.median)}`;
  const both = `${median} · p99 ${late(delays.p99)}`;
  const waits = (share: 'median' | 'p99'): boolean => late(here[share]) !== late(delays[share]);
  const forms = waits('median')
    ? [`${median} at the source, ${late(here.median)} here`, `${median} at the source`]
    : [waits('p99') ? `${both} at the source, ${late(here.p99)} here` : both, median];
  const drops = lost === 0 && !clockless ? ' · none dropped here as late' : '';
  const notes = downtimes.length > 0 ? [`${drops} · re-reads not counted`, drops] : [drops];
  return [...forms.flatMap((form) => notes.map((note) => form + note)), forms[1]!];
}

/** The line above the plot: the upright axis's title, how late the rows come, and the legend. */
export function Legend({
  picture,
  title: axis,
  width,
  isPartial = false,
}: {
  picture: Picture;
  title: string;
  width: number;
  isPartial?: boolean;
}): ReactNode {
  // An export has no toolbar to tell of the filter.
  const title = picture.key === undefined ? axis : `${axis} · key ${shorten(picture.key, 14)}`;
  const [left, right] = [14 - MARGIN.left, width + MARGIN.right - 4];
  const entries = entriesFor(picture, isPartial).map(([name, sign]) => ({
    name,
    sign,
    width: widthOf(name) + 27,
  }));
  const widthOfAll = (some: typeof entries): number => some.reduce((sum, each) => sum + each.width, 0);
  const free = right - left - widthOf(title) - 16;
  const summary = (isPartial ? [] : summariesOf(picture)).find(
    (text) => widthOf(text, 600) + 12 + widthOfAll(entries.slice(0, 3)) < free,
  );
  while (entries.length > 0 && widthOfAll(entries) > free - (summary ? widthOf(summary, 600) + 12 : 0))
    entries.pop();
  return (
    <g transform="translate(0 -19)">
      <text className="plot-title" x={left} y={4}>
        {title}
      </text>
      <text className="plot-summary" x={left + widthOf(title) + 12} y={4}>
        {summary}
      </text>
      <g className="plot-legend">
        {entries.map(({ name, sign }, index) => (
          <g key={name} transform={`translate(${right - widthOfAll(entries.slice(index))} 0)`}>
            {sign}
            <text x={17} y={4}>
              {name}
            </text>
          </g>
        ))}
      </g>
    </g>
  );
}
