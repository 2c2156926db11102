import { groupBy } from '../../base/group-by';
import { isSameValue } from '../../base/same-value';
import { briefNumber } from '../../base/value-words';
import { compareValues, type Value } from '../../base/values';
import { formatNumber } from '../../base/words';
import type { Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { formatValue, namingOf, wordingApart } from '../../explanation/naming';
import { aggregateFields, holdsWindows, type GraphNode } from '../../schema/graph';
import type { Mark } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { heldRun, type JobContext } from '../job-context';
import { batchVersion, verdictsOf, type Verdict, type WindowResult } from './true-answer';

/** Of each status. */
const MOST_ROWS = 20_000;
/** Of a window that came out in parts. */
const PARTS_SHOWN = 6;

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

const gapText = (gap: number): string => (gap < 1 ? briefNumber(gap) : formatNumber(gap));

/** Several aggregates go by their names, since bare numbers in a row would run together. */
function named(node: GraphNode, index: number, text: string): string {
  const names = aggregateFields(node);
  return names.length > 1 ? `${names[index]} ${text}` : text;
}

function differenceOf({ node, truth, results, status }: Verdict): string {
  if (status !== 'wrong') return status === 'open' ? 'still open' : '';
  if (!truth || results.length !== 1)
    return !truth ? 'not in the batch' : results.length === 0 ? 'missing' : `split in ${results.length}`;
  const gaps = results[0]!.values.flatMap((value, index) => {
    const right = truth.values[index]!;
    if (isSameValue(value, right)) return [];
    const gap =
      typeof value === 'number' && typeof right === 'number'
        ? `${value > right ? '+' : '−'}${gapText(Math.abs(value - right))}`
        : 'differs';
    return named(node, index, gap);
  });
  return gaps.join(', ') || 'other bounds';
}

function rowOf(run: Run, verdict: Verdict): AnswerRow {
  const { node, key, truth, results, status, entry } = verdict;
  const { start, end } = truth ?? results[0]!;
  const [name, fields] = [namingOf(run), aggregateFields(node)];
  const shown = ({ values }: WindowResult): Value[] =>
    values.map((value, index) => name.readable(node.stream, fields[index]!, value));
  const wordings = (truth ? shown(truth) : []).map((right, index) =>
    wordingApart([
      right,
      ...results.map((result) => shown(result)[index]!).filter((value) => !isSameValue(value, right)),
    ]),
  );
  const text = (result: WindowResult): string =>
    shown(result)
      .map((value, index) => named(node, index, (wordings[index] ?? formatValue)(value)))
      .join(', ');
  return {
    key: key
      .map((value, index) => formatValue(name.readable(node.stream, node.key![index]!, value)))
      .join(', '),
    window: name.span(truth ?? results[0]!),
    start,
    result:
      results.slice(0, PARTS_SHOWN).map(text).join(' | ') +
        (results.length > PARTS_SHOWN ? ' | and more' : '') || '–',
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
