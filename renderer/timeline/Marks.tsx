import type { ReactNode } from 'react';
import { groupBy } from '../../shared/base/group-by';
import type { Dot } from '../../shared/query/timeline/dots';
import type { Picture, Rule } from '../../shared/query/timeline/picture';
import { Fate } from '../../shared/trace/decisions';
import { clamp, type Scales } from './geometry';
import { BOLT, lookOf, radiusFor, shapeOf } from './shapes';
import type { PlacedBar } from './tags';

interface MarksProps {
  picture: Picture;
  scales: Scales;
  frame: number;
  /** The records that light up. */
  lit: ReadonlySet<number>;
}

export function Bars({
  bars,
  frame,
  picked,
}: {
  bars: readonly PlacedBar[];
  frame: number;
  picked?: number;
}): ReactNode {
  return (
    <>
      {bars.map(({ bar, left, right, y }) => (
        <path
          key={bar.frame}
          className="plot-bar"
          data-timing={bar.timing}
          data-ahead={bar.frame > frame}
          d={
            bar.timing === 'late'
              ? `M${left} ${y - 1.5}H${right}m0 3H${left}`
              : `M${left} ${y}H${Math.max(right, left + 2)}`
          }
        />
      ))}
      {bars.map(({ bar, tags, rest, y }) => (
        <g key={bar.frame}>
          {tags.map(({ tag, ...rect }) => (
            <g
              key={tag.record}
              className="plot-tag"
              data-timing={bar.timing}
              data-passed={tag.passed}
              data-ahead={tag.frame > frame}
              data-retracted={tag.retracted <= frame}
            >
              {tag.record === picked && (
                <rect
                  className="plot-ring"
                  x={rect.x - 3}
                  y={rect.y - 3}
                  width={rect.width + 6}
                  height={rect.height + 6}
                  rx={6}
                />
              )}
              <rect className="plot-tag-ground" {...rect} rx={4} />
              <rect {...rect} rx={4} />
              <text x={rect.x + rect.width / 2} y={y + 3.7}>
                {tag.text}
              </text>
              {tag.retracted <= frame && <path d={`M${rect.x - 2} ${y + 5}l${rect.width + 4} -10`} />}
            </g>
          ))}
          {rest && (
            <g className="plot-tag" data-timing={bar.timing} data-ahead={bar.frame > frame}>
              <rect x={rest.x} y={rest.y} width={rest.width} height={rest.height} rx={4} />
              <text x={rest.x + rest.width / 2} y={y + 3.7}>
                {rest.text}
              </text>
            </g>
          )}
        </g>
      ))}
    </>
  );
}

export function DotMarks({ picture, scales, frame, lit }: MarksProps): ReactNode {
  const { xOf, yOf } = scales;
  const r = radiusFor(picture, scales);
  const path = (dot: Dot): string =>
    shapeOf(
      lookOf(dot.fate),
      xOf(dot.time),
      yOf(dot.at),
      dot.fate === Fate.Dropped ? clamp(r, 3.5, 6) : r,
      dot.right,
    );
  const attributes = (dot: Dot): object => ({
    'data-look': lookOf(dot.fate),
    'data-ahead': dot.frame > frame,
    'data-reread': dot.reread,
  });
  const rings = picture.dots
    .filter(({ record }) => lit.has(record))
    .map(({ time, at }) => shapeOf('on-time', xOf(time), yOf(at), r + 3));
  // Small dots that look alike are one path. Dropped ones go on top.
  const alike = groupBy(
    r < 8 ? picture.dots.toSorted((a, b) => a.fate - b.fate) : [],
    (dot) => `${dot.fate} ${dot.frame > frame} ${dot.reread}`,
  );
  const lettered =
    picture.dots.every(({ label }) => label.length <= 2) ||
    new Set(picture.dots.map(({ label }) => label[0])).size ===
      new Set(picture.dots.map(({ label }) => label)).size;
  return (
    <>
      {[...alike].map(([name, dots]) => (
        <g key={name} className="plot-dot" {...attributes(dots[0]!)}>
          <path d={dots.map(path).join('')} />
        </g>
      ))}
      {r === 8 &&
        picture.dots.map((dot) => (
          <g
            key={`${dot.record} ${dot.frame}`}
            className="plot-dot"
            data-record={dot.record}
            {...attributes(dot)}
          >
            <path d={path(dot)} />
            {lettered && dot.label !== '' && (
              <text x={xOf(dot.time) - (dot.fate === Fate.Dropped ? 17 : 0)} y={yOf(dot.at) + 3.5}>
                {dot.label.length <= 2 ? dot.label : Array.from(dot.label)[0]}
              </text>
            )}
          </g>
        ))}
      <path className="plot-ring" d={rings.join('')} />
    </>
  );
}

/** In the right margin: each barrier's number, and a bolt for each crash. */
export function Badges({
  picture,
  scales: { yOf, width, height },
  frame,
}: Omit<MarksProps, 'lit'>): ReactNode {
  return (
    <g transform={`translate(${width + 18} 0)`}>
      {badgedRules(picture, yOf).map(({ at, number, failed, frame: own }) => (
        <g
          key={own}
          className="plot-badge"
          data-failed={failed}
          data-ahead={own > frame}
          transform={`translate(0 ${yOf(at)})`}
        >
          <rect x={number > 99 ? -17 : -9} y={-9} width={number > 99 ? 34 : 18} height={18} rx={9} />
          <text y={3.5}>{number > 9999 ? '#' : number}</text>
        </g>
      ))}
      {picture.downtimes
        .filter(({ crashedAt }) => yOf(crashedAt) >= 0 && yOf(crashedAt) <= height)
        .map(({ frame: own, crashedAt }) => (
          <path key={own} className="plot-bolt" d={BOLT} transform={`translate(0 ${yOf(crashedAt)})`} />
        ))}
    </g>
  );
}

/** The rules whose numbers have room. */
export function badgedRules({ rules, downtimes }: Picture, yOf: Scales['yOf']): Rule[] {
  const taken = downtimes.map(({ crashedAt }) => yOf(crashedAt));
  return rules.filter(({ at }) => taken.every((y) => Math.abs(y - yOf(at)) >= 20) && taken.push(yOf(at)));
}
