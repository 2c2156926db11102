import type { ReactNode } from 'react';
import { formatDuration, roughDuration } from '../../../shared/base/duration';
import { count, formatNumber, list } from '../../../shared/base/words';
import type { Dial, Lag } from '../../../shared/query/timeline/lag';
import type { LayerProps } from '../Crowd';
import { useDialling } from './dialling';
import { gripOf, lineOf } from './lag';

/** Says that the line can be dragged. */
export function Grip({ picture, scales }: LayerProps): ReactNode {
  const { dialling } = useDialling();
  const grip = gripOf(picture.lag, scales);
  if (!grip) return null;
  const y = scales.yOf(grip.lag.lag + (dialling ? dialling.delay - dialling.dial.delay : 0));
  return (
    <g
      className="plot-grip"
      transform={`translate(${grip.x} ${Math.max(0, Math.min(y, scales.height - 32))})`}
    >
      <rect x={-8} y={-11} width={16} height={22} rx={5} />
      <path d="M-3.5 -2.5l3.5 -4l3.5 4M-3.5 2.5l3.5 4l3.5 -4" />
    </g>
  );
}

/** The line as it would lie with the delay that is being tried. */
export function TriedLine({ picture, scales }: LayerProps): ReactNode {
  const { dialling } = useDialling();
  return (
    dialling && (
      <path className="plot-tried" d={lineOf(picture.lag, scales, dialling.delay - dialling.dial.delay)} />
    )
  );
}

export function LagWords({ lag: { lag, least, most }, dial }: { lag: Lag; dial?: Dial }): ReactNode {
  const words = (value: number): string =>
    `${roughDuration(Math.abs(value))} ${value < 0 ? 'ahead of' : 'behind'}`;
  return (
    <>
      <p>
        {least === most
          ? `Here the watermark is ${words(lag)} the clock.`
          : `Around here the watermark is from ${words(least)} to ${words(most)} the clock.`}
      </p>
      {dial && (
        <p className="faint">
          Drag to change the delay of {dial.name}, now {formatDuration(dial.delay)}.
        </p>
      )}
    </>
  );
}

/** What the delay that is being tried would drop. */
export function Trial(): ReactNode {
  const { dialling } = useDialling();
  if (!dialling) return null;
  const { dial, delay, drops, refusal } = dialling;
  const lost = drops?.reduce((sum, { rows }) => sum + rows, 0);
  const nodes = drops?.map(({ name, rows }) => `${formatNumber(rows)} at ${name}`) ?? [];
  return (
    <div className="floating plot-trial" role="status" aria-label="Delay on trial">
      <p>
        A delay of <strong>{formatDuration(delay)}</strong>{' '}
        {refusal !== undefined ? (
          `cannot run. ${refusal}`
        ) : lost === undefined ? (
          'is running…'
        ) : (
          <>
            would drop{' '}
            <strong className={lost > 0 ? 'tone-dropped' : 'tone-on-time'}>
              {lost > 0 ? count(lost, 'row') : 'no rows'}
            </strong>
            {nodes.length > 1 && `: ${list(nodes, 'and', 3)}`}.
          </>
        )}
      </p>
      <p className="faint">
        {dial.name} has {formatDuration(dial.delay)} now. Escape keeps that.
      </p>
    </div>
  );
}
