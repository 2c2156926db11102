import { formatDuration } from '../../base/duration';
import { count, formatNumber } from '../../base/words';
import type { CrashTest, Harmed, SinkReport } from './crash-test';
import type { Harm } from './differences';

const VERBS: Record<Harm, string> = { lost: 'lose', repeated: 'repeat', changed: 'change' };

/** What was tried, in a sentence. */
export function describeTrial({ gaps, commits, tried, downFor }: CrashTest): string {
  if (gaps === 0) return 'Everything happens in one instant, so there is no moment at which to crash.';
  const [ofInstants, ofCommits] =
    tried < gaps
      ? [
          `a sample spread evenly over the ${count(gaps - commits, 'gap')} between instants at which something happens`,
          `over the ${formatNumber(commits)} between a batch's writes and its commit`,
        ]
      : [
          'one between every two instants at which something happens',
          "one between each batch's writes and its commit",
        ];
  const where = commits > 0 ? `${ofInstants}, and ${ofCommits}` : ofInstants;
  return `Tried ${count(tried, 'crash', 'crashes')} with ${formatDuration(downFor)} of downtime: ${where}.`;
}

function describeOtherValues({ crashes, otherValues }: Harmed): string {
  if (!otherValues) return '';
  if (otherValues.always) return ', but with other values';
  if (crashes === 1) return `, ${formatNumber(otherValues.most)} of them with other values`;
  return `, and in ${formatNumber(otherValues.crashes)} of those crashes a repeat has other values`;
}

function describeHarm(harm: Harm, harmed: Harmed, tried: number): string {
  const { crashes, most } = harmed;
  const amount = `${most > 1 && crashes > 1 ? 'up to ' : ''}${count(most, 'result')}`;
  return `${formatNumber(crashes)} of ${count(tried, 'crash', 'crashes')} ${VERBS[harm]}${crashes === 1 ? 's' : ''} ${amount}${describeOtherValues(harmed)}`;
}

/** Each harm that a sink came to, with a headline such as `12 of 40 crashes repeat up to 3 results`. */
export function harmsTo(
  sink: SinkReport,
  tried: number,
): ({ headline: string } & NonNullable<Harmed['first']>)[] {
  return (Object.keys(VERBS) as Harm[]).flatMap((harm) => {
    // A reader can drop a copy, so a repeat that is none is the example to give.
    const { first } = sink[harm].otherValues ?? sink[harm];
    return first ? { headline: describeHarm(harm, sink[harm], tried), ...first } : [];
  });
}

/** Whether it is open to a repeat, whatever the test found: a simulated checkpoint can share its instant with each write. */
export function isExposed({ results, hidesRepeats }: SinkReport): boolean {
  return results > 0 && !hidesRepeats;
}

export function describeUnharmed(sink: SinkReport): string {
  const { results } = sink;
  if (results === 0) return 'It shows no result, with a crash or without.';
  const unharmed = `No crash lost, repeated or changed ${results === 1 ? 'its one result' : `any of its ${formatNumber(results)} results`}.`;
  return isExposed(sink)
    ? `${unharmed} That does not make it safe: it cannot tell a repeat, and a real crash can fall between any write and its commit.`
    : unharmed;
}
