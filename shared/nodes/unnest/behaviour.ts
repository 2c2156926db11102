import { plainStatus } from '../../explanation/explainer';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import type { unnest } from './type';

export const unnestBehaviour: BehaviourOf<typeof unnest> = {
  operators: onAllEngines((context) => new Forward(context)),
  explainer: { arrival: () => [], status: plainStatus },
  java() {},
};
