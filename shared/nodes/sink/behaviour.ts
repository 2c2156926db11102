import type { BehaviourOf } from '../behaviour';
import { sinkExplainer } from './explainer';
import { writeSink } from './java';
import { sinkOperators } from './operator';
import { writeSinkTable } from './sql';
import type { sink } from './type';

export const sinkBehaviour: BehaviourOf<typeof sink> = {
  operators: sinkOperators,
  explainer: sinkExplainer,
  java: writeSink,
  sql: writeSinkTable,
};
