import { sqlOperator } from '../../codegen/refusals';
import { ttlSweeps } from '../../explanation/forgetting';
import { someOf, type Candidate } from '../../explanation/remedy';
import { withSettings } from '../../schema/edits';
import type { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { asIntervalJoin } from './as-interval';
import { regularJoinExplainer } from './explainer';
import { growingState, regularJoinFindings } from './findings';
import { takenBackAt } from './null-rows';
import { regularJoinOperators } from './operator';
import { writeRegularJoin } from './sql';
import type { regularJoin, RegularJoinNode } from './type';

function asInnerJoin(run: Run, node: RegularJoinNode): Candidate[] {
  if (node.settings.kind === 'anti') return [];
  const { size } = takenBackAt(run, node).records;
  return [
    {
      title: 'Make it an inner join',
      pipeline: withSettings(run.pipeline, node.id, { kind: 'inner' }),
      gain: () => `spares ${someOf(size, size, 'null row')} that it took back`,
      catch: 'a row that never finds a match is in no result',
    },
  ];
}

export const regularJoinBehaviour: BehaviourOf<typeof regularJoin> = {
  operators: regularJoinOperators,
  explainer: regularJoinExplainer,
  advisor: {
    findings: regularJoinFindings,
    withoutWatermark: () => undefined,
    unboundedState: growingState,
    remedies: {
      'unbounded-state': (run, node) => asIntervalJoin(run, node, 'lets rows go as the watermark passes'),
      'retracted-null-rows': (run, node) => [
        ...asIntervalJoin(run, node, 'takes nothing back'),
        ...asInnerJoin(run, node),
      ],
    },
    waitLonger: () => [],
    sweeps: ttlSweeps,
  },
  java: sqlOperator('regular join'),
  sql: writeRegularJoin,
};
