import { sqlOperator } from '../../codegen/refusals';
import type { Advisor } from '../../explanation/advisor';
import { forgottenState, stillGrowing, ttlSweeps } from '../../explanation/forgetting';
import { aggregatorFor } from '../../operator/aggregator';
import { describeAggregates, keepsValues } from '../../schema/aggregates';
import { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { groupByExplainer } from './explainer';
import { groupByOperators } from './operator';
import { writeGroupBy } from './sql';
import type { groupBy, GroupByNode } from './type';

type GroupByBehaviour = BehaviourOf<typeof groupBy>;

/** A key with one bound of a window was most likely meant to have both. */
function halfWindow({ name, key = [], settings }: GroupByNode): ReturnType<Advisor['unboundedState']> {
  const [has, lacks] = key.includes('window_start')
    ? ['window_start', 'window_end']
    : ['window_end', 'window_start'];
  if (!key.includes(has) || key.includes(lacks) || settings.ttl !== undefined) return undefined;
  return {
    severity: 'warning',
    message: `${name} groups by ${has} without ${lacks}, so it is no window: it updates each result with every row, and keeps it for ever. Group by both to get one final result for each window.`,
  };
}

/** A distinct count of visitors grows with the visitors, however few the keys are. */
function keptValues(run: Run, node: GroupByNode): ReturnType<Advisor['unboundedState']> {
  const kept = node.settings.aggregates.filter(keepsValues);
  if (kept.length === 0 || node.inputs[0]!.stream.changesFrom || run.of(node).received.length === 0)
    return undefined;
  return {
    severity: 'notice',
    message: `${node.name} keeps the values of ${describeAggregates(kept)} for as long as their key lives, and no window ends that, so its state grows with each new value.`,
  };
}

const advisor: GroupByBehaviour['advisor'] = {
  findings: (run, node) =>
    forgottenState(run, node, {
      noun: 'key',
      verdict: () => 'needed',
      effect: ({ came }) =>
        run.records.isRetraction(came.record)
          ? 'ignored a retraction, so that its old row stays'
          : 'counted from nothing without taking its old row back',
    }),
  withoutWatermark: () => undefined,
  unboundedState: (run, node) =>
    halfWindow(node) ?? stillGrowing(run, node, 'key', 'the row of every key') ?? keptValues(run, node),
  remedies: {},
  waitLonger: () => [],
  sweeps: ttlSweeps,
};

export const groupByBehaviour: GroupByBehaviour = {
  operators: groupByOperators,
  explainer: {
    ...groupByExplainer,
    aggregate: (run, node, records) => aggregatorFor(node, run.records).over(records),
  },
  advisor,
  java: sqlOperator('GROUP BY without a window'),
  sql: writeGroupBy,
};
