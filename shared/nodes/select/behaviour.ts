import { plainStatus } from '../../explanation/explainer';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import type { select } from './type';

export const selectBehaviour: BehaviourOf<typeof select> = {
  operators: onAllEngines((context) => new Forward(context)),
  explainer: { arrival: () => [], status: plainStatus },
  java() {},
};
