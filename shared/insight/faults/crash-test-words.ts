import { formatDuration } from '../../base/duration';
import { count, formatNumber } from '../../base/words';
import type { CrashTest, Harmed, SinkReport } from './crash-test';
import type { Harm } from './differences';

const VERBS: Record<Harm, string> = { lost: 'lose', repeated: 'repeat', changed: 'change' };

/** What was tried, in a sentence. */
export function describeTrial({ gaps, tried, downFor }: CrashTest): string {
  if (gaps === 0) return 'Everything happens in one instant, so there is no moment at which to crash.';
  const where =
    tried < gaps
      ? `a sample spread evenly over the ${formatNumber(gaps)} gaps between instants at which something happens`
      : 'one between every two instants at which something happens';
  return `Tried ${count(tried, 'crash', 'crashes')} with ${formatDuration(downFor)} of downtime: ${where}.`;
}

function describeHarm(harm: Harm, { crashes, most }: Harmed, tried: number): string {
  const amount = `${most > 1 && crashes > 1 ? 'up to ' : ''}${count(most, 'result')}`;
  return `${formatNumber(crashes)} of ${count(tried, 'crash', 'crashes')} ${VERBS[harm]}${crashes === 1 ? 's' : ''} ${amount}`;
}

/** Each harm that a sink came to, with a headline such as `12 of 40 crashes repeat up to 3 results`. */
export function harmsTo(
  sink: SinkReport,
  tried: number,
): ({ headline: string } & NonNullable<Harmed['first']>)[] {
  return (Object.keys(VERBS) as Harm[]).flatMap((harm) => {
    const { first } = sink[harm];
    return first ? { headline: describeHarm(harm, sink[harm], tried), ...first } : [];
  });
}

export function describeUnharmed({ results }: SinkReport): string {
  return results === 0
    ? 'It shows no result, with a crash or without.'
    : `No crash lost, repeated or changed ${results === 1 ? 'its one result' : `any of its ${formatNumber(results)} results`}.`;
}
