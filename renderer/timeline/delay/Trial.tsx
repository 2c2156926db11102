import type { ReactNode } from 'react';
import { formatDuration, roughDuration } from '../../../shared/base/duration';
import { count, list } from '../../../shared/base/words';
import type { WatermarkMaker, Lag } from '../../../shared/query/timeline/lag';
import { useView } from '../../state/view';
import type { LayerProps } from '../Density';
import { useTrial } from './delay-drag';
import { gripOf, lineOf } from './lag';

/** Says that the line can be dragged. */
export function Grip({ picture, scales }: LayerProps): ReactNode {
  const { trial } = useTrial();
  const grip = gripOf(picture, scales);
  if (!grip) return null;
  const y = scales.yOf(grip.lag.lag + (trial ? trial.delay - trial.maker.delay : 0));
  return (
    <g
      className="plot-grip"
      data-control
      transform={`translate(${grip.x} ${Math.max(0, Math.min(y, scales.height - 32))})`}
    >
      <rect x={-8} y={-11} width={16} height={22} rx={5} />
      <path d="M-3.5 -2.5l3.5 -4l3.5 4M-3.5 2.5l3.5 4l3.5 -4" />
    </g>
  );
}

/** The line as it would lie with the delay that is being tried, where that delay alone decides it. */
export function TriedLine({ picture, scales }: LayerProps): ReactNode {
  const { trial } = useTrial();
  if (!trial || trial.maker.others.length > 0) return null;
  return <path className="plot-tried" d={lineOf(picture.lag, scales, trial.delay - trial.maker.delay)} />;
}

export function LagWords({
  lag: { least, most },
  clock,
  maker,
}: {
  lag: Lag;
  /** The engine's name for its watermark. */
  clock: string;
  maker?: WatermarkMaker;
}): ReactNode {
  const [low, high] = [least, most].map((value) => roughDuration(Math.abs(value)));
  const between =
    most < 0
      ? `${high} and ${low} ahead of the clock`
      : least < 0
        ? `${low} ahead of the clock and ${high} behind it`
        : `${low} and ${high} behind the clock`;
  return (
    <>
      <p>
        {low === high && least < 0 === most < 0
          ? `Here ${clock} is ${low} ${least < 0 ? 'ahead of' : 'behind'} the clock.`
          : `Around here ${clock} is between ${between}.`}
      </p>
      {maker && (
        <p className="faint">
          Drag to change the delay of {maker.name}, now {formatDuration(maker.delay)}.
        </p>
      )}
    </>
  );
}

/** What the delay that is being tried would drop. */
export function Trial({ node }: { node: string }): ReactNode {
  const { trial } = useTrial();
  const isFiltered = useView((view) => view.key !== undefined);
  if (!trial) return null;
  const { maker, delay, losses, refusal } = trial;
  const { drops, misses = [] } = losses ?? {};
  // One row may be dropped at several nodes, so their counts are not added up.
  const counts = drops?.map(
    ({ id, name, rows, diverted }) =>
      `${count(rows, 'row')}${drops.length > 1 || id !== node ? ` at ${name}` : ''}${diverted ? ' to the late output' : ''}`,
  );
  return (
    <div className="floating plot-trial" role="status" aria-label="Delay on trial">
      <p>
        A delay of <strong>{formatDuration(delay)}</strong>{' '}
        {refusal !== undefined ? (
          `cannot run. ${refusal}`
        ) : counts === undefined ? (
          'is running…'
        ) : (
          <>
            would drop{' '}
            <strong
              className={counts.length > 0 ? 'tone-dropped' : misses.length > 0 ? undefined : 'tone-on-time'}
            >
              {counts.length > 0 ? list(counts, 'and', 4) : 'no rows'}
            </strong>
            {isFiltered && ', over all keys'}.
          </>
        )}
      </p>
      {misses.length > 0 && (
        <p className="tone-dropped">
          Without being dropped,{' '}
          {list(
            misses.map(
              ({ name, records, what }) => `${count(records, 'record')} at ${name} would miss ${what}`,
            ),
            'and',
            3,
          )}
          .
        </p>
      )}
      {maker.others.length > 0 && (
        <p>
          That is with {list(maker.others, 'and', 3)} unchanged. The line depends on{' '}
          {maker.others.length > 1 ? 'them' : 'it'} too, and may not follow this delay.
        </p>
      )}
      <p className="faint">
        {maker.name} has {formatDuration(maker.delay)} now. Escape keeps that.
      </p>
    </div>
  );
}
