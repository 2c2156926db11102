import { sqlOperator } from '../../codegen/refusals';
import { forgottenState, ttlSweeps } from '../../explanation/forgetting';
import { growingRanks, lostRanks } from '../../explanation/rank-words';
import { rowOrder } from '../../expression/row-order';
import type { OperatorContext } from '../../operator/context';
import type { Plan } from '../../operator/plan';
import { RankOperator } from '../../operator/ranks/rank-operator';
import { noRanksOnKafkaStreams, noRanksOnSpark } from '../../operator/ranks/refusals';
import type { BehaviourOf } from '../behaviour';
import { topNExplainer } from './explainer';
import { missingRetractions } from './findings';
import { writeTopN } from './sql';
import { skipsRetractions, type topN, type TopNNode } from './type';

type TopNBehaviour = BehaviourOf<typeof topN>;

function plan(node: TopNNode, waits = false): Plan<OperatorContext> {
  const { settings, inputs } = node;
  return {
    create(context) {
      const order = rowOrder(settings.orderBy, inputs[0]!.stream, context.records);
      return new RankOperator(
        node,
        {
          ...settings,
          order,
          waits,
          ttl: waits ? undefined : settings.ttl,
          skipsRetractions: skipsRetractions(settings, inputs[0]!.stream),
        },
        context,
      );
    },
  };
}

const advisor: TopNBehaviour['advisor'] = {
  findings: (run, node) => [
    ...missingRetractions(run, node),
    ...forgottenState(run, node, lostRanks(run, node, node.settings)),
  ],
  withoutWatermark: () => undefined,
  unboundedState: (run, node) => growingRanks(run, node, 'the best rows of every key'),
  remedies: {},
  waitLonger: () => [],
  sweeps: ttlSweeps,
};

export const topNBehaviour: TopNBehaviour = {
  operators: {
    flink: (node) => plan(node),
    spark: () => noRanksOnSpark(),
    'kafka-streams': noRanksOnKafkaStreams,
    batch: (node) => plan(node, true),
  },
  explainer: topNExplainer,
  advisor,
  java: sqlOperator('Top-N'),
  sql: writeTopN,
};
