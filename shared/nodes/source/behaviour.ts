import { say } from '../../base/sentence';
import { count, formatNumber } from '../../base/words';
import { Forward } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import { writeSource } from './java';
import type { source } from './type';

export const sourceBehaviour: BehaviourOf<typeof source> = {
  // The engine does the reading, since it owns the offsets.
  operators: onAllEngines((context) => new Forward(context)),
  explainer: {
    arrival: (_step, { node }) => say`was read by ${node.name}`,
    status(run, node, { received }) {
      const { order, partitions } = run.sources.get(node.index)!;
      const read =
        run.of(node).received.length > order.length
          ? `${count(received, 'read')} of ${count(order.length, 'row')}`
          : `${formatNumber(received)} of ${formatNumber(order.length)} read`;
      return [read, count(partitions.length, 'partition')];
    },
  },
  java: writeSource,
};
