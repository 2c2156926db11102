import { groupBy } from '../../base/group-by';
import { isSameValue } from '../../base/same-value';
import { formatSpan } from '../../base/time-text';
import { compareValues } from '../../base/values';
import { formatNumber } from '../../base/words';
import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { formatValue, namingOf } from '../../explanation/naming';
import { aggregateFields, holdsWindows } from '../../schema/graph';
import type { Mark } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { heldRun, type JobContext } from '../job-context';
import { batchVersion, verdictsOf, type Verdict, type WindowResult } from './true-answer';

/** Of each status. */
const MOST_ROWS = 20_000;

export interface AnswerRow {
  key: string;
  window: string;
  start: number;
  result: string;
  truth: string;
  difference: string;
  status: Verdict['status'];
  /** Absent for a window that the stream never had. */
  mark?: Mark;
  frame: number;
}

export interface AnswerTable {
  node: string;
  name: string;
  /** The aggregates' names. */
  of: string;
  counts: Record<Verdict['status'], number>;
  rows: AnswerRow[];
}

function differenceOf({ truth, results, status }: Verdict): string {
  if (status !== 'wrong') return status === 'open' ? 'still open' : '';
  if (!truth || results.length !== 1)
    return !truth ? 'not in the batch' : results.length === 0 ? 'missing' : `split in ${results.length}`;
  const gaps = results[0]!.values.flatMap((value, index) => {
    const right = truth.values[index]!;
    if (isSameValue(value, right)) return [];
    return typeof value === 'number' && typeof right === 'number'
      ? `${value > right ? '+' : '−'}${formatNumber(Math.abs(value - right))}`
      : 'differs';
  });
  return gaps.join(', ') || 'other bounds';
}

function rowOf(run: Run, verdict: Verdict): AnswerRow {
  const { node, key, truth, results, status, entry } = verdict;
  const { start, end } = truth ?? results[0]!;
  const text = ({ values }: WindowResult): string => values.map(formatValue).join(', ');
  return {
    key: key.map(formatValue).join(', '),
    window: formatSpan(start, end, namingOf(run).style),
    start,
    result: results.slice(0, 6).map(text).join(' | ') || '–',
    truth: truth ? text(truth) : '–',
    difference: differenceOf(verdict),
    status,
    mark: entry === undefined ? undefined : { kind: 'entry', node: node.id, entry },
    frame: Math.min(
      run.frames.last,
      entry === undefined ? run.frames.upTo(end) : run.of(node).entries.closed.at(entry),
    ),
  };
}

/** For each window node of a held run, its results beside the true answer. */
export function* answerTables(context: JobContext, ticket: number): Work<AnswerTable[]> {
  const run = heldRun(context, ticket);
  const batch = yield* runPipeline(batchVersion(run.pipeline), context.loader, 'results');
  const byNode = groupBy(verdictsOf(run, batch), ({ node }) => node);
  return run.graph.nodes.filter(holdsWindows).map((node) => {
    const byStatus = groupBy(byNode.get(node) ?? [], ({ status }) => status);
    const [right = 0, wrong = 0, open = 0] = (['right', 'wrong', 'open'] as const).map(
      (status) => byStatus.get(status)?.length,
    );
    const startOf = ({ truth, results }: Verdict): number => (truth ?? results[0]!).start;
    const rows = [...byStatus.values()]
      .flatMap((own) => own.sort((a, b) => startOf(a) - startOf(b)).slice(0, MOST_ROWS))
      .map((verdict) => rowOf(run, verdict));
    rows.sort((a, b) => a.start - b.start || compareValues(a.key, b.key));
    return {
      node: node.id,
      name: node.name,
      of: aggregateFields(node).join(', '),
      counts: { right, wrong, open },
      rows,
    };
  });
}
