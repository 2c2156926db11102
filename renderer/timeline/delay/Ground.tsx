import { memo, type ReactNode } from 'react';
import { Density, type LayerProps } from '../Density';
import { bandOf, lineOf, stretchesOf } from './lag';
import { RAIL } from './layout';

/** Where the line goes while there is no watermark, and its lag has no bound. */
const UNBOUNDED = 17;

/** All that is drawn the same wherever the cursor is. */
export const Ground = memo(function Ground({ picture, scales }: LayerProps): ReactNode {
  const { xOf, width, height } = scales;
  const { bars, downtimes, rules, lag } = picture;
  const unset = stretchesOf(lag, (each) => each === Infinity).map(
    (stretch) => `M${xOf(stretch[0]!.at)} ${UNBOUNDED}H${xOf(stretch.at(-1)!.at)}`,
  );
  return (
    <>
      {bars.length > 0 && (
        <rect className="plot-lane-track" x={1} y={height - RAIL} width={width} height={RAIL - 1} />
      )}
      {downtimes.map(({ frame, crashedAt, restartedAt, rewoundTo }) => (
        <g key={frame} className="plot-downtime">
          <rect x={xOf(crashedAt)} width={Math.max(1.5, xOf(restartedAt) - xOf(crashedAt))} height={height} />
          {xOf(crashedAt) - xOf(rewoundTo) > 8 && (
            <path d={`M${xOf(crashedAt)} ${height - RAIL - 6}H${xOf(rewoundTo)}m6 -4l-6 4l6 4`} />
          )}
        </g>
      ))}
      {rules.map(({ at, frame, failed }) => (
        <line
          key={frame}
          className="plot-rule"
          data-failed={failed}
          x1={xOf(at)}
          x2={xOf(at)}
          y1={15}
          y2={height}
        />
      ))}
      <path className="plot-lag-band" d={bandOf(lag, scales)} />
      <Density picture={picture} scales={scales} />
      <path className="plot-watermark plot-lag" d={lineOf(lag, scales)} />
      <path className="plot-watermark plot-unset" d={unset.join('')} />
    </>
  );
});
