import { list } from '../../base/words';
import type { Finding } from '../../explanation/finding';
import { lacksRows } from '../../input/declared/settings';
import { downstreamOf } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';

/** Made-up rows match no real ones, in keys or in times. So beside a real table, nothing is said of the nodes that they reach. */
export function withoutMadeUp(run: Run, findings: Finding[]): Finding[] {
  const madeUp = run.sourceNodes.filter(({ settings }) => lacksRows(settings));
  if (madeUp.length === 0 || madeUp.length === run.sourceNodes.length) return findings;
  const reached = new Set(madeUp.flatMap((source) => [source, ...downstreamOf(source)]).map(({ id }) => id));
  const names = list(madeUp.map(({ name }) => name));
  return [
    {
      code: 'made-up-rows',
      severity: 'warning',
      node: madeUp[0]!.id,
      message: `The rows of ${names} are made up and the others are real, so Tidemark cannot tell anything about the nodes that ${names} ${madeUp.length > 1 ? 'feed' : 'feeds'}; give every table its file.`,
    },
    ...findings.filter(({ node = '' }) => !reached.has(node)),
  ];
}
