import { formatDuration } from '../../base/duration';
import { say, toned, type Sentence } from '../../base/sentence';
import { writeOver } from '../../codegen/sql/over';
import { byArrival } from '../../explanation/by-arrival';
import { aggregateDerivation, heldStatus } from '../../explanation/explainer';
import type { Step } from '../../explanation/step';
import { beganToWait, letLeave, stillWaits } from '../../explanation/waiting';
import { intervalText } from '../../expression/sql/lengths';
import { Aggregator } from '../../operator/aggregator';
import type { GraphNode } from '../../schema/graph';
import type { Firing } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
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

/** The records of a result's key that came within the size before its own. Each expires that long after it came. */
function membersByArrival(run: Run, { node, entry, frame }: Firing<(typeof trailing)['settings']>): number[] {
  const { key, expires, record } = run.of(node).entries;
  const isMember = (id: number): boolean =>
    key.at(id) === entry.key &&
    expires.at(id) <= entry.expires &&
    expires.at(id) >= entry.expires - node.settings.size;
  return run
    .of(node)
    .entries.heldAt(frame)
    .filter(isMember)
    .map((id) => record.at(id));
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
  aggregate: (run, node, records) => new Aggregator(node, run.records, false).over(records),
  members: (run, firing) =>
    firing.node.settings.time === 'event' ? undefined : membersByArrival(run, firing),
  status: heldStatus,
  reach: ({ settings }, { start }) =>
    settings.time === 'event' ? [start - settings.size, start] : undefined,
  legend: { reach: 'Counts over' },
};

export const trailingBehaviour: TrailingBehaviour = {
  operators: trailingOperators,
  explainer,
  advisor: {
    findings: (run, node) => (node.settings.time === 'event' ? forgottenNeighbours : byArrival)(run, node),
    withoutWatermark: ({ settings }) => (settings.time === 'event' ? 'no row leaves it' : undefined),
    unboundedState: () => undefined,
    remedies: {},
    waitLonger: () => [],
    sweeps: () => [],
  },
  java: writeTrailing,
  sql: (script, node) =>
    writeOver(script, node, 'frame', `RANGE BETWEEN ${intervalText(node.settings.size)}`),
};
