import { BadInput } from '../../base/problem';
import { formatNumber } from '../../base/words';
import { sqlAggregateOf } from '../../expression/sql/aggregates';
import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import type { Refusal } from '../../operator/plan';
import { overlapOf } from '../../operator/windows/overlap';
import type { RunSettings } from '../../schema/run-settings';
import { fanOut, longerStride, strideOf, zoneOf } from '../../schema/window-shape';
import type { WindowNode } from './type';

/** At one node. Tests lower them. */
export const WINDOW_BUDGET = {
  /** Placings of a row in a window, where each is a step of its own. */
  placings: 100_000_000,
  /** The same where a row is placed in all its windows at once. Writes are numbered in 32 bits. */
  sharedPlacings: 2_000_000_000,
  /** The same again where a window must look each value up. */
  costlyPlacings: 500_000_000,
  windows: 30_000_000,
  /** By this many placings, it is worth a look at all that are to come. */
  rehearsedAfter: 500_000,
};

const QUICK = ['count', 'sum', 'avg', 'min', 'max'];

/** Whether a window must take an aggregate's values one by one, where others add a list of numbers up in a loop. */
function isCostly(
  { inputs }: WindowNode,
  { fn, expression }: WindowNode['settings']['aggregates'][number],
): boolean {
  const { stream } = inputs[0]!;
  if (stream.changesFrom) return true;
  if (fn !== 'sql') return !QUICK.includes(fn);
  const { parts, distinct } = sqlAggregateOf(expression!, stream, 'window');
  return (
    distinct ||
    Object.values(parts).some(
      ({ fold, type }) => !QUICK.includes(fold.kind) || (fold.kind !== 'count' && type?.kind === 'STRING'),
    )
  );
}

function mostPlacings(node: WindowNode, { engine, emit }: RunSettings): number {
  const { settings } = node;
  const firesEarly =
    engine === 'flink' ? settings.early !== undefined : engine !== 'batch' && emit === 'updates';
  if (firesEarly || !overlapOf(settings.window)) return WINDOW_BUDGET.placings;
  return settings.aggregates.some((aggregate) => isCostly(node, aggregate))
    ? WINDOW_BUDGET.costlyPlacings
    : WINDOW_BUDGET.sharedPlacings / shareOf(node);
}

/** How many cumulating windows a row is in depends on its time: half of them, on average. */
const shareOf = ({ settings }: WindowNode): number => (settings.window.kind === 'cumulating' ? 2 : 1);
const windowsPerRow = (node: WindowNode): number => Math.ceil(fanOut(node.settings.window) / shareOf(node));

/** Why so many rows are too many for a node's windows, if they are. */
export function tooManyRows(node: WindowNode, run: RunSettings, rows: number): Refusal | undefined {
  const shape = node.settings.window;
  const stride = strideOf(shape);
  const [windows, share, most] = [windowsPerRow(node), shareOf(node), mostPlacings(node, run)];
  if (!stride || rows * windows <= most) return undefined;
  const cure = longerStride(shape, share * Math.max(1, Math.floor(most / rows)));
  return {
    setting: ['window', stride.name],
    message: `${formatNumber(rows)} rows in ${share > 1 ? 'about ' : ''}${formatNumber(windows)} windows each make ${formatNumber(rows * windows)} entries, and the budget is ${formatNumber(most)}. ${cure}, or add up small tumbling windows first.`,
  };
}

function tooManyWindows({ settings }: WindowNode, windows: number): Refusal | undefined {
  if (windows <= WINDOW_BUDGET.windows) return undefined;
  const { name } = strideOf(settings.window)!;
  return {
    setting: ['window', name],
    message: `These rows open at least ${formatNumber(windows)} windows, and the budget is ${formatNumber(WINDOW_BUDGET.windows)}. Lengthen the ${name}, or use fewer rows or keys.`,
  };
}

/** Counts the rows that reach a node, and the windows that they are sure to open. */
class Tally {
  rows = 0;
  windows = 0;

  constructor(private readonly node: WindowNode) {}

  operator(context: OperatorContext): Operator {
    const { window: shape } = this.node.settings;
    const overlap = zoneOf(shape) === undefined ? overlapOf(shape) : undefined;
    /** By key, the number of its latest window. */
    const latest = new Map<number, number>();
    return {
      onRecord: (record, key) => {
        this.rows++;
        const time = this.node.time.domain === 'event' ? context.records.time(record) : context.now;
        if (!overlap) return;
        const first = Math.max(
          overlap.first(Math.max(time, context.watermark + 1)),
          (latest.get(key) ?? -Infinity) + 1,
        );
        const last = overlap.last(time);
        if (last < first) return;
        this.windows += last - first + 1;
        latest.set(key, last);
      },
    };
  }
}

/** Holds overlapping windows to their budget, whatever comes before them. */
export function withinBudget(
  node: WindowNode,
  run: RunSettings,
  context: OperatorContext,
  operator: Operator,
): Operator {
  const windows = windowsPerRow(node);
  if (windows === 1) return operator;
  const refuse = (refusal: Refusal | undefined): void => {
    if (refusal) throw new BadInput({ node: node.id, ...refusal });
  };
  const mostRows = mostPlacings(node, run) / windows;
  // Where a row falls in few windows, a rehearsal would take nearly as long as the run.
  let checkAt = overlapOf(node.settings.window)
    ? Math.min(mostRows, WINDOW_BUDGET.rehearsedAfter / windows)
    : mostRows;
  // Rows that are placed in all their windows at once take no memory there.
  const work = mostPlacings(node, run) === WINDOW_BUDGET.placings ? windows : 1;
  const onRecord = operator.onRecord.bind(operator);
  operator.onRecord = (record, key, input) => {
    if (context.order > checkAt) {
      checkAt = mostRows;
      const tally = new Tally(node);
      context.rehearse((own) => tally.operator(own));
      refuse(
        tooManyRows(node, run, Math.max(tally.rows, context.order)) ?? tooManyWindows(node, tally.windows),
      );
    }
    onRecord(record, key, input);
    context.spend(work);
  };
  return operator;
}
