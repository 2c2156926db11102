import { say } from '../../base/sentence';
import { sqlOperator } from '../../codegen/refusals';
import { byArrival } from '../../explanation/by-arrival';
import { heldStatus } from '../../explanation/explainer';
import { beganToWait, letLeave, stillWaits } from '../../explanation/waiting';
import type { BehaviourOf } from '../behaviour';
import { sortOperators } from './operator';
import { writeSort } from './sql';
import type { sort } from './type';

export const sortBehaviour: BehaviourOf<typeof sort> = {
  operators: sortOperators,
  explainer: {
    arrival: beganToWait,
    ending: (step, { node }, { result, frame, entry }) =>
      result ? say`left ${node.name} in its turn, at ${step.name.at(frame)}` : stillWaits(step, node, entry!),
    firing: letLeave,
    status: heldStatus,
    reach: () => undefined,
    legend: {},
  },
  advisor: {
    findings: byArrival,
    withoutWatermark: ({ settings }) => (settings.time === 'event' ? 'no row leaves it' : undefined),
    unboundedState: () => undefined,
    remedies: {},
    waitLonger: () => [],
    sweeps: () => [],
  },
  java: sqlOperator('ORDER BY'),
  sql: writeSort,
};
