import { say, toned, type Sentence } from '../../base/sentence';
import { count } from '../../base/words';
import { aggregateDerivation, heldStatus, type StateExplainer } from '../../explanation/explainer';
import type { Step } from '../../explanation/step';
import { beganToWait, firingsOfKey, letLeave, stillWaits } from '../../explanation/waiting';
import { Closing } from '../../trace/decisions';
import type { Firing } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { describeFrame, type over, type OverNode } from './type';

type OverSettings = (typeof over)['settings'];

/** `n = 3 over at most the last 3 rows`. */
function aggregatesIn(
  { name }: Step,
  { settings: { aggregates, frame } }: OverNode,
  result: number,
): Sentence {
  const values = name.values(
    result,
    aggregates.map((spec) => spec.as),
  );
  const span =
    frame.kind === 'rows' && frame.preceding > 0 ? ` over at most the ${describeFrame(frame)}` : '';
  return say`${toned('strong', values || 'no aggregates')}${span}`;
}

/** The firings that got their results together with one, itself included. */
function peersOf(run: Run, firing: Firing<OverSettings>): Firing[] {
  const { node, entry, watermark } = firing;
  if (node.settings.frame.kind !== 'allTimes' || node.settings.time === 'processing') return [firing];
  const { firings, entries } = run.of(node);
  const isOfItsTime = (index: number): boolean =>
    index >= 0 &&
    index < firings.length &&
    entries.start.at(firings.entry.at(index)) === entry.start &&
    run.of(node).firing(index).watermark === watermark &&
    run.frames.at.at(firings.frame.at(index)) === run.frames.at.at(firing.frame);
  let index = firings.record.countUpTo(firing.record) - 1;
  while (isOfItsTime(index - 1)) index--;
  const peers: Firing[] = [];
  for (; isOfItsTime(index); index++)
    if (entries.key.at(firings.entry.at(index)) === entry.key) peers.push(run.of(node).firing(index));
  return peers;
}

/** The records in a result's frame, in the order in which they were counted. */
function membersOf(run: Run, firing: Firing<OverSettings>): number[] {
  const { node } = firing;
  const { frame } = node.settings;
  const members: number[] = [];
  for (const { entry } of firingsOfKey(run, peersOf(run, firing).at(-1)!)) {
    const { closing, closed } = run.of(node).latestOf(entry.id, firing.frame);
    const forgotten = closing === Closing.Expired && closed < firing.frame;
    if (forgotten || (frame.kind === 'rows' && members.length > frame.preceding)) break;
    members.push(entry.record);
  }
  return members.reverse();
}

export const overExplainer: StateExplainer<OverSettings> = {
  arrival: beganToWait,
  ending(step, { node }, { result, frame, entry }) {
    if (!result) return stillWaits(step, node, entry!);
    const others =
      peersOf(step.run, step.run.of(node).firingOf(result.record) as Firing<OverSettings>).length - 1;
    const shared = others > 0 ? `, as did ${count(others, 'other record')} of the same time` : '';
    return say`left ${node.name} at ${step.name.at(frame)} with ${aggregatesIn(step, node, result.record)}${shared}`;
  },
  firing: (step, firing) =>
    say`${letLeave(step, firing)} with ${aggregatesIn(step, firing.node, firing.record)}`,
  derivation: aggregateDerivation,
  members: membersOf,
  status: heldStatus,
  reach: ({ settings: { frame, time, ttl } }, { start }) =>
    frame.kind === 'rows' || time === 'processing' || ttl !== undefined ? undefined : [-Infinity, start],
  legend: { reach: 'Counts over' },
};
