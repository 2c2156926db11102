import { roughDuration } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { count, formatNumber, list } from '../../base/words';
import { asPart, type Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import type { Finding } from '../../explanation/finding';
import type { Remedy } from '../../explanation/remedy';
import type { Loader } from '../../input/loader';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import { holdsWindows, type GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { Run } from '../../trace/reader/run';
import { findingsOf } from '../findings';
import { heldRun, type JobContext } from '../job-context';
import { sinksOf } from '../result';
import { resultTimes, statefulNodes, tallyOf, waitingAt } from '../what-if/tally';
import { EVENT_TIME_REMEDIES } from './event-time';
import { LOAD_REMEDIES } from './load';
import { RECOVERY_REMEDIES } from './recovery';
import { SILENCE_REMEDIES } from './silence';

const REMEDIES: Record<string, Remedy> = {
  ...EVENT_TIME_REMEDIES,
  ...SILENCE_REMEDIES,
  ...RECOVERY_REMEDIES,
  ...LOAD_REMEDIES,
};

/** An edit that was run, and helped. */
export interface Fix {
  title: string;
  /** Clauses, such as "keeps all 14 rows" and "results come 7s later". */
  gain: string;
  cost: string;
  pipeline: Pipeline;
}

/** For a finding, what less of it means: a verb, and what is counted or what is put right. */
const GAINS: Record<string, string | [verb: string, noun: string]> = {
  'late-records': ['keeps', 'row'],
  'mixed-partitions': ['keeps', 'row'],
  'future-timestamp': ['leaves on time', 'row'],
  'stalled-partition': ['frees', 'window'],
  'quiet-stream': ['fires', 'open window'],
  'waiting-rows': ['releases', 'row'],
  'split-session': ['mends', 'split'],
  'stale-rows': ['deletes', 'stale row'],
  'no-watermark': 'lets event time move',
  'duplicate-effects': 'shows each result once',
  'lost-results': 'loses no result',
  'hot-key': 'spreads the load',
  'file-order': 'takes the rows oldest first',
  'time-unit': 'gives likely dates',
  'utc-days': 'starts each window at local midnight',
};

function gainOf(finding: Finding, after: Run): string | undefined {
  const left = findingsOf(after).find(({ code, node }) => code === finding.code && node === finding.node);
  const words = GAINS[finding.code];
  if (typeof words !== 'object') return left ? undefined : words;
  const { amount = 1 } = finding;
  const mended = amount - (left ? (left.amount ?? 1) : 0);
  if (mended <= 0) return undefined;
  const [verb, noun] = words;
  return `${verb} ${left ? `${formatNumber(mended)} of ${count(amount, noun)}` : amount === 1 ? `the ${noun}` : `all ${count(amount, noun)}`}`;
}

/** On average, how much later the results that both runs have come at some nodes. */
function delayBetween(before: Run, after: Run, nodes: readonly GraphNode[]): number {
  let [sum, results] = [0, 0];
  for (const node of nodes) {
    const then = resultTimes(before, node);
    for (const [name, at] of resultTimes(after, after.node(node.id)!)) {
      if (then.has(name)) [sum, results] = [sum + at - then.get(name)!, results + 1];
    }
  }
  return results === 0 ? 0 : Math.round(sum / results);
}

function moreWaiting(before: Run, after: Run, noun: 'window' | 'row'): string | false {
  const holds = (node: GraphNode): boolean => holdsWindows(node) === (noun === 'window');
  const waiting = (run: Run): number => waitingAt(run, statefulNodes(run).filter(holds));
  const more = waiting(after) - waiting(before);
  return (
    more > 0 && `${count(more, `more ${noun} still waits`, `more ${noun}s still wait`)} when the input ends`
  );
}

function costsOf(before: Run, after: Run, finding: Finding): string[] {
  const [was, is] = [tallyOf(before), tallyOf(after)];
  const later = delayBetween(
    before,
    after,
    before.node(finding.node!)!.type.outputs === 'none' ? sinksOf(before) : statefulNodes(before),
  );
  const panes = (run: Run): number =>
    run.graph.nodes.filter(holdsWindows).reduce(
      (sum, node) =>
        sum +
        run
          .of(node)
          .firings.record.view()
          .filter((pane) => run.records.pane(pane)!.timing !== 'on-time').length,
      0,
    );
  const known = new Set(['late-records', ...findingsOf(before).map(({ code }) => code)]);
  const raised = findingsOf(after).filter(({ code, severity }) => severity !== 'notice' && !known.has(code));
  return [
    later > 0 && `results come ${roughDuration(later)} later`,
    is.late > was.late && `${count(is.late - was.late, 'more row is', 'more rows are')} dropped`,
    ...(finding.code === 'processing-time-window'
      ? []
      : [moreWaiting(before, after, 'window'), moreWaiting(before, after, 'row')]),
    panes(after) > panes(before) &&
      `readers get ${count(panes(after) - panes(before), 'more early or late pane')}`,
    is.peakState > was.peakState &&
      `peak state grows from ${formatNumber(was.peakState)} to ${formatNumber(is.peakState)}`,
    raised.length > 0 && `it raises ${list([...new Set(raised.map(({ code }) => code))])}`,
  ].filter((cost) => cost !== false);
}

/** Runs each edit that might help with a finding, and keeps those that do. */
export function* fixesFor(run: Run, finding: Finding, loader: Loader): Work<Fix[]> {
  const node = run.node(finding.node ?? '');
  const remedies = node ? [REMEDIES, statefulBehaviourOf(node)?.advisor.remedies] : [];
  const candidates = remedies.flatMap((table) => table?.[finding.code]?.(run, node!) ?? []);
  const fixes: Fix[] = [];
  for (const [index, { title, pipeline, ...candidate }] of candidates.entries()) {
    if (fixes.some((fix) => fix.title === title)) continue;
    try {
      const after = yield* asPart(runPipeline(pipeline, loader), 'Trying fixes', index, candidates.length);
      const gain = candidate.gain ? candidate.gain(after) : gainOf(finding, after);
      if (gain === undefined) continue;
      const costs = [
        ...(finding.code === 'estimated-arrival' ? [] : costsOf(run, after, finding)),
        ...(candidate.catch ? [candidate.catch] : []),
      ];
      fixes.push({ title, gain, cost: costs.join('; ') || 'none on these rows', pipeline });
    } catch (error) {
      // An edit that this graph or engine refuses is no fix.
      if (!(error instanceof BadInput)) throw error;
    }
  }
  return fixes;
}

export function* fixesJob(
  context: JobContext,
  { ticket, code, node }: { ticket: number; code: string; node?: string },
): Work<Fix[]> {
  const run = heldRun(context, ticket);
  const finding = findingsOf(run).find((each) => each.code === code && each.node === node);
  return finding ? yield* fixesFor(run, finding, context.loader) : [];
}
