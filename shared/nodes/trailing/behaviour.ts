import { formatDuration } from '../../base/duration';
import { say, toned, type Sentence } from '../../base/sentence';
import { aggregateDerivation, heldStatus } from '../../explanation/explainer';
import type { Step } from '../../explanation/step';
import { beganToWait, letLeave, stillWaits } from '../../explanation/waiting';
import { Aggregator } from '../../operator/aggregator';
import type { GraphNode } from '../../schema/graph';
import type { BehaviourOf } from '../behaviour';
import { forgottenNeighbours } from './findings';
import { writeTrailing } from './java';
import { trailingOperators } from './operator';
import type { trailing } from './type';

type TrailingBehaviour = BehaviourOf<typeof trailing>;

/** `n = 3 over the last 1m`. */
function aggregatesIn(
  { name }: Step,
  { settings }: GraphNode<(typeof trailing)['settings']>,
  result: number,
): Sentence {
  const values = name.values(
    result,
    settings.aggregates.map((spec) => spec.as),
  );
  return say`${toned('strong', values || 'no aggregates')} over the last ${formatDuration(settings.size)}`;
}

const explainer: TrailingBehaviour['explainer'] = {
  arrival: beganToWait,
  ending: (step, { node }, { result, frame, entry }) =>
    result
      ? say`left ${node.name} at ${step.name.at(frame)} with ${aggregatesIn(step, node, result.record)}`
      : stillWaits(step, node, entry!),
  firing: (step, firing) =>
    say`${letLeave(step, firing)} with ${aggregatesIn(step, firing.node, firing.record)}`,
  derivation: aggregateDerivation,
  aggregate: (run, { id, settings }, records) =>
    new Aggregator(settings.aggregates, run.records, id, false).over(records),
  status: heldStatus,
  reach: ({ settings }, { start }) => [start - settings.size, start],
  legend: { reach: 'Counts over' },
};

export const trailingBehaviour: TrailingBehaviour = {
  operators: trailingOperators,
  explainer,
  advisor: {
    findings: forgottenNeighbours,
    withoutWatermark: () => 'no row leaves it',
    unboundedState: () => undefined,
    remedies: {},
    waitLonger: () => [],
    sweeps: () => [],
  },
  java: writeTrailing,
};
