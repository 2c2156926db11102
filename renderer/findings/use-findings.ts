import { useEffect, useState } from 'react';
import type { Finding } from '../../shared/explanation/finding';
import type { Ticket } from '../../shared/protocol/host';
import { useAnswer } from '../state/query';
import { isStale, SLOW_MS, useRun } from '../state/run';

/** The findings, or why there are none: even dimmed, a verdict on an earlier pipeline would be read as one on this. */
export function useFindings(): readonly Finding[] | 'outdated' | undefined {
  const { answer, from } = useAnswer('findings', undefined);
  const stale = useRun(isStale);
  const behind = useRun((run) => run.shown?.ticket !== from);
  // Once withdrawn, a run's findings stay so until the next run's have come.
  const [withdrawn, setWithdrawn] = useState<Ticket>();
  if (stale && withdrawn !== from) setWithdrawn(from);
  useEffect(() => {
    const timer = behind ? setTimeout(() => setWithdrawn(from), SLOW_MS) : undefined;
    return () => clearTimeout(timer);
  }, [behind, from]);
  return answer && (withdrawn === from ? 'outdated' : answer);
}
