import type { OperatorContext } from '../../operator/context';
import type { Operators, Plan } from '../../operator/plan';
import type { Trigger } from '../../operator/trigger';
import { delayAt } from '../../schema/graph';
import { FiredBy } from '../../trace/decisions';
import { assignerFor } from './assigners';
import { StreamsWindows } from './kafka-streams';
import { WINDOW_REFUSALS } from './refusals';
import { keptFor, type windowSettings } from './settings';
import { changedInBatchTrigger, closeTrigger, eventTimeTrigger, withEarlyFirings } from './triggers';
import type { WindowNode } from './type';
import { WindowOperator, type WindowRules } from './window-operator';

function flinkRules(node: WindowNode): WindowRules {
  const { window: shape, early, mode } = node.settings;
  const domain = node.time.domain!;
  const lateness = keptFor(node.settings);
  const onTime = domain === 'event' ? eventTimeTrigger : closeTrigger(domain, FiredBy.Clock);
  const trigger = early ? withEarlyFirings(onTime, domain, early) : onTime;
  return {
    assign: assignerFor(shape),
    trigger,
    mode,
    domain,
    completeAt: -1,
    lateness,
    limitAt: lateness - 1,
  };
}

/** A window with no early or late pane, which is complete at its end. Where lateness counts, it is in the watermark. */
function plainRules({ settings }: WindowNode, trigger: Trigger): WindowRules {
  const assign = assignerFor(settings.window);
  return { assign, trigger, mode: 'accumulating', domain: 'event', completeAt: 0, lateness: 0, limitAt: 0 };
}

function plan(node: WindowNode, rules: WindowRules): Plan<OperatorContext> {
  return { create: (context) => new WindowOperator(node, rules, context) };
}

export const windowOperators: Operators<typeof windowSettings> = {
  flink: (node, job) => WINDOW_REFUSALS.flink(node, job) ?? plan(node, flinkRules(node)),
  spark(node, job) {
    const trigger =
      job.run.emit === 'updates' ? changedInBatchTrigger : closeTrigger('event', FiredBy.Watermark);
    const rules = { ...plainRules(node, trigger), judgesBeforeMerging: true };
    return (
      WINDOW_REFUSALS.spark(node, job) ?? { ...plan(node, rules), lateness: node.settings.allowedLateness }
    );
  },
  'kafka-streams': (node, job) =>
    WINDOW_REFUSALS['kafka-streams'](node, job) ?? {
      create: (context) => new StreamsWindows(node, job.run.emit === 'updates', context),
      grace: delayAt(node) + node.settings.allowedLateness,
      skipsNullKeysAt: [0],
    },
  batch: (node, job) =>
    WINDOW_REFUSALS.batch(node, job) ??
    plan(node, plainRules(node, closeTrigger('event', FiredBy.EndOfBatch))),
};
