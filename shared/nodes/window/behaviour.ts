import { memo } from '../../base/memo';
import { aggregatorFor } from '../../operator/aggregator';
import type { GraphNode } from '../../schema/graph';
import { NodeReader } from '../../trace/reader/node-reader';
import { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { windowAdvisor } from './advisor';
import { windowExplainer } from './explainer';
import { writeWindow } from './java';
import { windowOperators } from './operator';
import { writeWindowView } from './sql';
import type { window } from './type';

const aggregatorOf = memo((_reader: NodeReader, run: Run, node: GraphNode) =>
  aggregatorFor(node, run.records),
);

export const windowBehaviour: BehaviourOf<typeof window> = {
  operators: windowOperators,
  explainer: {
    ...windowExplainer,
    aggregate: (run, node, records) => aggregatorOf(run.of(node), run, node).over(records),
  },
  advisor: windowAdvisor,
  java: writeWindow,
  sql: writeWindowView,
};
