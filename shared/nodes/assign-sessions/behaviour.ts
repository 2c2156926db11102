import { plainStatus } from '../../explanation/explainer';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import type { assignSessions } from './type';

export const assignSessionsBehaviour: BehaviourOf<typeof assignSessions> = {
  operators: onAllEngines((context) => new Forward(context)),
  explainer: { arrival: () => [], status: plainStatus },
  java() {},
};
