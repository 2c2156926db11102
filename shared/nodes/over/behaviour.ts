import { plainStatus } from '../../explanation/explainer';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import type { over } from './type';

export const overBehaviour: BehaviourOf<typeof over> = {
  operators: onAllEngines((context) => new Forward(context)),
  explainer: { arrival: () => [], status: plainStatus },
  java() {},
};
