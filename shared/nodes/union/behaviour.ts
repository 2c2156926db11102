import { say } from '../../base/sentence';
import { count } from '../../base/words';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import { laggingLane } from '../../trace/reader/watermarks';
import type { BehaviourOf } from '../behaviour';
import { writeUnionAll } from './sql';
import type { union } from './type';

export const unionBehaviour: BehaviourOf<typeof union> = {
  operators: onAllEngines((context) => new Forward(context)),
  explainer: {
    arrival: (_step, { node }) => say`passed ${node.name}`,
    status(run, node, { frame, received }) {
      const holder = node.inputs[laggingLane(run, node, frame)];
      return [holder ? `Held by ${holder.from.name}` : count(received, 'record')];
    },
  },
  java(job, node) {
    const merged = job.merge(node, job.inputsOf(node));
    // An operator of its own merges the watermarks here, and shows in Flink's UI.
    job.operator(node, merged, ['map(row -> row)'], { type: merged.type });
  },
  sql: writeUnionAll,
};
