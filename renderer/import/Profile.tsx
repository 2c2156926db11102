import { useState, type ReactNode } from 'react';
import { roughDuration } from '../../shared/base/duration';
import { count, formatNumber } from '../../shared/base/words';
import type { Disorder, DisorderProfile } from '../../shared/input/profile';
import { formatShare } from '../../shared/insight/health/units';
import { sampleOf } from '../../shared/query/timeline/viewport';
import { useQuery } from '../state/query';
import { isStale, useRun } from '../state/run';
import { Select } from '../ui/Select';
import './import.css';

/** How far out of order some rows are. */
export function Profile({
  profile: { bins, overall, withinPartitions, partitions, retractions },
  isPartial = false,
}: {
  profile: DisorderProfile;
  /** Set for a file's first rows, which tell nothing of the delay that it needs. */
  isPartial?: boolean;
}): ReactNode {
  const [chosen, setChosen] = useState('within');
  const views = new Map<string, [string, Disorder]>([
    ['within', ['Each within its partition', withinPartitions]],
    ['mixed', ['Partitions mixed', overall]],
    ...partitions
      .slice(0, 200)
      .map((each, index): [string, [string, Disorder]] => [`p${index}`, [`Partition ${each.name}`, each]]),
  ]);
  const { rows, outOfOrder, histogram, delay } = views.get(chosen)?.[1] ?? withinPartitions;
  const first = Math.max(
    1,
    histogram.findIndex((n, bin) => bin > 0 && n > 0),
  );
  const shown = [0, ...sampleOf([first, bins.length], Infinity)];
  const most = Math.log1p(Math.max(...histogram));
  const label = (bin: number): string => (bin === 0 ? 'in order' : `≤ ${roughDuration(bins[bin]!)}`);
  return (
    <div className="profile">
      {partitions.length > 1 && (
        <Select
          aria-label="Rows to profile"
          options={Object.fromEntries([...views].map(([name, [title]]) => [name, title]))}
          value={chosen}
          onChoose={setChosen}
        />
      )}
      <p>
        {isPartial ? (
          `In the first rows alone, ${outOfOrder === 0 ? 'none' : formatShare(outOfOrder / rows)} come behind a newer one.`
        ) : outOfOrder === 0 ? (
          `All ${count(rows, 'row')} come in order of event time, so they need no delay.`
        ) : (
          <>
            <b>{formatNumber(outOfOrder)}</b> of {count(rows, 'row')} ({formatShare(outOfOrder / rows)}){' '}
            {outOfOrder === 1 ? 'comes' : 'come'} behind a newer one.
          </>
        )}
      </p>
      {!!retractions && !isPartial && !chosen.startsWith('p') && (
        <p className="soft">
          {formatNumber(retractions)} of the rows {retractions === 1 ? 'is a retraction' : 'are retractions'}.
          A retraction has the time of the row that it takes back, and a window drops it if that row's window
          has closed.
        </p>
      )}
      {outOfOrder > 0 && (
        <>
          <div
            className="profile-bars"
            role="img"
            aria-label={shown.map((bin) => `${label(bin)}: ${histogram[bin]}`).join(', ')}
          >
            {shown.map((bin) => (
              <div
                key={bin}
                title={`${label(bin)}: ${count(histogram[bin]!, 'row')}`}
                data-beyond={bins[bin - 1]! >= delay.p99}
                style={{ height: `${(100 * Math.log1p(histogram[bin]!)) / most}%` }}
              />
            ))}
          </div>
          <div className="profile-axis faint">
            <span>in order</span>
            <span>how far behind; rows on a log scale</span>
            <span>{roughDuration(delay.all)}</span>
          </div>
          <dl className="profile-delays numeric">
            {Object.entries({ '99%': delay.p99, '99.9%': delay.p999, all: delay.all }).map(
              ([share, needed]) => (
                <div key={share}>
                  <dt className="faint small">Delay for {share}</dt>
                  <dd>{isPartial ? '…' : roughDuration(needed)}</dd>
                </div>
              ),
            )}
          </dl>
        </>
      )}
    </div>
  );
}

export function SourceProfile({ id }: { id: string }): ReactNode {
  const profile = useQuery('profile', id);
  const stale = useRun(isStale);
  // The last run that worked may have read other rows altogether.
  if (stale) return <p className="soft">This is measured when the pipeline has run.</p>;
  return profile && <Profile profile={profile} />;
}
