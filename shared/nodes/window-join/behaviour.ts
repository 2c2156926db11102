import { sqlOperator } from '../../codegen/refusals';
import type { BehaviourOf } from '../behaviour';
import { windowJoinExplainer } from './explainer';
import { windowJoinFindings } from './findings';
import { windowJoinOperators } from './operator';
import { writeWindowJoin } from './sql';
import type { windowJoin } from './type';

export const windowJoinBehaviour: BehaviourOf<typeof windowJoin> = {
  operators: windowJoinOperators,
  explainer: windowJoinExplainer,
  advisor: {
    findings: windowJoinFindings,
    withoutWatermark: () => 'it joins no window',
    unboundedState: () => undefined,
    remedies: {},
    waitLonger: () => [],
    sweeps: () => [],
  },
  java: sqlOperator('window join'),
  sql: writeWindowJoin,
};
