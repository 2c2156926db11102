import { memo, useMemo, type ReactNode } from 'react';
import { formatDuration, roughDuration } from '../../shared/base/duration';
import type { WindowBox } from '../../shared/query/timeline/boxes';
import type { Density } from '../../shared/query/timeline/dots';
import type { Picture } from '../../shared/query/timeline/picture';
import { Closing } from '../../shared/trace/decisions';
import { CHARACTER, overlapOf, type Rect, type Scales } from './geometry';
import { clockTitle } from './shapes';

interface LayerProps {
  picture: Picture;
  scales: Scales;
}

export function rectOf(
  { start, end, openedAt, closedAt }: WindowBox,
  byClock: boolean,
  { xOf, yOf, width }: Scales,
): Rect {
  if (byClock) return { x: 0, y: yOf(end), width, height: yOf(start) - yOf(end) };
  return {
    x: xOf(start),
    y: yOf(closedAt),
    width: xOf(end) - xOf(start),
    height: Math.max(1, yOf(openedAt) - yOf(closedAt)),
  };
}

function Boxes({ picture: { boxes = [], byClock, windows }, scales }: LayerProps): ReactNode {
  const labels: Rect[] = [];
  return boxes.map((box) => {
    const rect = rectOf(box, byClock, scales);
    const [left, right] = [rect.x + 0.5, rect.x + rect.width - 0.5];
    const label = {
      x: Math.min(right, scales.width) - 6 - box.label.length * CHARACTER,
      y: Math.min(rect.y + rect.height, scales.height - 18) - 17,
      width: box.label.length * CHARACTER,
      height: 14,
    };
    const named =
      label.x > left &&
      label.y > rect.y &&
      box.closing !== Closing.Merged &&
      labels.every((other) => overlapOf(other, label) === 0);
    if (named) labels.push(label);
    return (
      <g key={box.entry} className="plot-box" data-shape={windows} data-merged={box.parts > 1 || undefined}>
        <rect className="plot-open" {...rect} x={left} width={Math.max(0.5, right - left)} />
        {box.passedAt < box.closedAt && (
          <rect
            className="plot-lateness"
            {...rect}
            height={Math.min(rect.height, scales.yOf(box.passedAt) - rect.y)}
          />
        )}
        {box.parts > 1 && <path className="plot-merge" d={`M${left} ${rect.y + rect.height}H${right}`} />}
        {box.parts > 1 && rect.width > 120 && (
          <text className="plot-halo" x={left + 4} y={rect.y + rect.height - 4}>
            {box.parts} merged
          </text>
        )}
        {box.closing === Closing.Expired && box.passedAt < box.closedAt && (
          <path className="plot-lid" d={`M${left} ${rect.y + 4}v-4H${right}v4`} />
        )}
        {named && (
          <text x={label.x + label.width} y={label.y + 11} textAnchor="end">
            {box.label}
          </text>
        )}
      </g>
    );
  });
}

const SHADES = 5;

function Cells({
  density: { of, columns, counts },
  scales: { x, y },
}: {
  density: Density;
  scales: Scales;
}): ReactNode {
  const [left, bottom] = [x(of.event[0]), y(of.processing[0])];
  const size = [
    (x(of.event[1]) - left) / columns,
    (y(of.processing[1]) - bottom) / (counts.length / columns),
  ];
  const paths = useMemo(() => {
    const most = Math.log1p(counts.reduce((a, b) => Math.max(a, b)));
    const shades = Array.from({ length: SHADES }, () => '');
    counts.forEach((rows, cell) => {
      if (rows > 0)
        shades[Math.ceil((SHADES * Math.log1p(rows)) / most - 1e-9) - 1] +=
          `M${cell % columns} ${Math.floor(cell / columns)}h1v1h-1z`;
    });
    return shades;
  }, [counts, columns]);
  return (
    <g className="plot-cells" transform={`translate(${left} ${bottom}) scale(${size.join(' ')})`}>
      {paths.map((path, shade) => (
        <path key={shade} d={path} opacity={0.3 + (0.7 * shade) / (SHADES - 1)} />
      ))}
    </g>
  );
}

function Staircase({
  picture: { watermark, engine },
  scales: { xOf, yOf, width, height },
}: LayerProps): ReactNode {
  const steps = watermark.map(({ time, at }) => ({ x: xOf(time), y: yOf(at), lost: time === -Infinity }));
  const path = steps.map(({ x, y, lost }, index) =>
    index === 0 ? `M${x} ${y}` : `V${y}${lost || steps[index - 1]!.lost ? `M${x} ${y}` : `H${x}`}`,
  );
  const named =
    steps.length < 100 &&
    height > 360 &&
    steps.find(({ x, y }) => x > 100 && x < width && y > 20 && y < height - 20);
  return (
    <g className="plot-watermark">
      {steps.length > 0 && <path d={`${path.join('')}V0`} />}
      {named && (
        <text className="plot-halo" x={named.x - 8} y={named.y - 8} textAnchor="end">
          {clockTitle(engine)}
        </text>
      )}
    </g>
  );
}

/** It sags, since a straight line between two rows would hide in the diagonal. */
function arc(x1: number, y1: number, x2: number, y2: number): string {
  return `M${x1} ${y1}Q${(x1 + x2) / 2 + 8} ${Math.max(y1, y2) + 14} ${x2} ${y2}`;
}

function Holds({ picture: { holds, links }, scales: { xOf, yOf } }: LayerProps): ReactNode {
  return (
    <>
      {holds.map(({ time, at, closedAt, reach }, index) => (
        <g key={index}>
          <path className="plot-hold" d={`M${xOf(time)} ${yOf(at)}V${yOf(closedAt)}m-3 0h6`} />
          {reach && <path className="plot-reach" d={`M${xOf(reach[0])} ${yOf(at)}H${xOf(reach[1])}`} />}
        </g>
      ))}
      {links.map(({ record, ends: [left, right] }) => (
        <path
          key={record}
          className="plot-link"
          d={arc(xOf(left.time), yOf(left.at), xOf(right.time), yOf(right.at))}
        />
      ))}
    </>
  );
}

/** All that is drawn the same wherever the cursor is. */
export const Ground = memo(function Ground({ picture, scales }: LayerProps): ReactNode {
  const { yOf, width } = scales;
  return (
    <>
      <Boxes picture={picture} scales={scales} />
      {picture.downtimes.map(({ frame, crashedAt, restartedAt, rewoundTo, failedCheckpoint }, index) => (
        <g key={frame} className="plot-downtime">
          <rect
            y={yOf(restartedAt)}
            width={width}
            height={Math.max(1.5, yOf(crashedAt) - yOf(restartedAt))}
          />
          {yOf(rewoundTo) - yOf(crashedAt) > 8 && (
            <path d={`M14 ${yOf(crashedAt)}V${yOf(rewoundTo)}m-4 -6l4 6l4 -6`} />
          )}
          <text
            className="plot-halo"
            x={28}
            y={yOf(restartedAt) + (failedCheckpoint === undefined ? -5 : 13)}
            visibility={
              yOf(picture.downtimes[index - 1]?.restartedAt ?? -Infinity) - yOf(restartedAt) < 14
                ? 'hidden'
                : undefined
            }
          >
            {failedCheckpoint === undefined
              ? `Down ${formatDuration(restartedAt - crashedAt)}`
              : `Restart: checkpoint ${failedCheckpoint} failed`}
            {width > 400 && `, back ${roughDuration(crashedAt - rewoundTo)}`}
          </text>
        </g>
      ))}
      {picture.rules.map(({ at, frame, failed }) => (
        <line key={frame} className="plot-rule" data-failed={failed} x2={width} y1={yOf(at)} y2={yOf(at)} />
      ))}
      {picture.density && <Cells density={picture.density} scales={scales} />}
      <Holds picture={picture} scales={scales} />
      <Staircase picture={picture} scales={scales} />
    </>
  );
});
