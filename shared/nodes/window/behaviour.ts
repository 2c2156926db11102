import type { BehaviourOf } from '../behaviour';
import { windowAdvisor } from './advisor';
import { windowExplainer } from './explainer';
import { writeWindow } from './java';
import { windowOperators } from './operator';
import type { window } from './type';

export const windowBehaviour: BehaviourOf<typeof window> = {
  operators: windowOperators,
  explainer: windowExplainer,
  advisor: windowAdvisor,
  java: writeWindow,
};
