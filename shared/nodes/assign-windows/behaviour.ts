import { plainStatus } from '../../explanation/explainer';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import type { assignWindows } from './type';

export const assignWindowsBehaviour: BehaviourOf<typeof assignWindows> = {
  operators: onAllEngines((context) => new Forward(context)),
  explainer: { arrival: () => [], status: plainStatus },
  java() {},
};
