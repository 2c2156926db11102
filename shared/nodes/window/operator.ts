import type { OperatorContext } from '../../operator/context';
import type { Operators, Plan, Planning, Plans, Refusal } from '../../operator/plan';
import { windowOperator } from '../../operator/windows/overlapping-windows';
import {
  batchRules,
  cuttingOf,
  flinkRules,
  plainRules,
  type WindowRules,
} from '../../operator/windows/rules';
import { changedInBatchTrigger, closeTrigger, withEarlyFirings } from '../../operator/windows/triggers';
import { delayAt } from '../../schema/graph';
import { FiredBy } from '../../trace/decisions';
import { CountWindows } from './count-windows';
import { streamsWindows } from './kafka-streams';
import { withinBudget } from './limits';
import { Panes } from './panes';
import { WINDOW_REFUSALS } from './refusals';
import { keptFor, type windowSettings } from './settings';
import type { WindowNode } from './type';

const cutting = ({ settings }: WindowNode): ReturnType<typeof cuttingOf> =>
  cuttingOf(settings.window, settings.dialect);

function plan(node: WindowNode, rules: WindowRules, discards = false): Plan<OperatorContext> {
  return { create: (context) => windowOperator(rules, new Panes(node, context, discards), context) };
}

function onFlink(node: WindowNode): Plan<OperatorContext> {
  const { window: shape, early, mode } = node.settings;
  if (shape.kind === 'count') return { create: (context) => new CountWindows(node, shape.rows, context) };
  const rules = flinkRules(cutting(node), node.time.domain!, keptFor(node.settings));
  const trigger = early ? withEarlyFirings(rules.trigger, rules.domain, early) : rules.trigger;
  return plan(node, { ...rules, trigger, retracts: mode === 'retracting' }, mode === 'discarding');
}

function inBatch(node: WindowNode): Plans['batch'] {
  const shape = node.settings.window;
  return shape.kind === 'count'
    ? { create: (context) => new CountWindows(node, shape.rows, context, true) }
    : { ...plan(node, batchRules(cutting(node))), carriesOver: 'folded' };
}

function budgeted<Own extends Plan<OperatorContext>>(
  planner: (node: WindowNode, job: Planning) => Own | Refusal,
): typeof planner {
  return (node, job) => {
    const own = planner(node, job);
    if ('message' in own) return own;
    return {
      ...own,
      create: (context: OperatorContext) => withinBudget(node, job.run, context, own.create(context)),
    };
  };
}

export const windowOperators: Operators<typeof windowSettings> = {
  flink: budgeted((node, job) => WINDOW_REFUSALS.flink(node, job) ?? onFlink(node)),
  spark: budgeted((node, job) => {
    const trigger =
      job.run.emit === 'updates' ? changedInBatchTrigger : closeTrigger('event', FiredBy.Watermark);
    const rules = { ...plainRules(cutting(node), trigger), judgesBeforeMerging: true };
    return (
      WINDOW_REFUSALS.spark(node, job) ?? { ...plan(node, rules), lateness: node.settings.allowedLateness }
    );
  }),
  'kafka-streams': budgeted(
    (node, job) =>
      WINDOW_REFUSALS['kafka-streams'](node, job) ?? {
        create: (context: OperatorContext) => streamsWindows(node, job.run.emit === 'updates', context),
        grace: delayAt(node) + node.settings.allowedLateness,
        skipsNullKeysAt: [0],
      },
  ),
  batch: budgeted((node, job) => WINDOW_REFUSALS.batch(node, job) ?? inBatch(node)),
};
