import { say, toned, type Sentence } from '../../base/sentence';
import { sqlOperator } from '../../codegen/refusals';
import { heldStatus } from '../../explanation/explainer';
import { byRank, outrankedBy } from '../../explanation/rank-words';
import type { Step } from '../../explanation/step';
import { beganToWait, letLeave, stillWaits } from '../../explanation/waiting';
import { rankSettings } from '../../schema/ranks';
import { Fate } from '../../trace/decisions';
import type { HeldEntry, Reception } from '../../trace/reader/node-reader';
import type { BehaviourOf } from '../behaviour';
import { windowTopNOperators } from './operator';
import { writeWindowTopN } from './sql';
import type { windowTopN } from './type';

type WindowTopNBehaviour = BehaviourOf<typeof windowTopN>;

/** By rank, the rows of a record's window and key that had been kept up to a frame. */
function contendersBy(step: Step, { node, key, record, frame }: Reception, upTo: number): HeldEntry[] {
  const reader = step.run.of(node);
  const time = step.run.records.time(record);
  const { entries } = reader;
  const kept = new Set([
    ...entries.heldAt(upTo - 1),
    ...entries.heldAt(upTo),
    ...entries.opened.indexesOf(frame),
  ]);
  const own = [...kept].filter((entry) => entries.key.at(entry) === key && entries.start.at(entry) === time);
  return byRank(
    step,
    node,
    own.map((entry) => reader.entry(entry)),
  );
}

function outranked(step: Step, reception: Reception<typeof rankSettings>, frame: number): Sentence {
  const { node, record } = reception;
  const last = contendersBy(step, reception, frame).filter((entry) => entry.record !== record)[
    node.settings.n - 1
  ]!;
  const when = frame > reception.frame ? ` at ${step.name.at(frame)}` : '';
  return say`${when ? 'lost its' : 'got no'} ${toned('strong', 'place')} in its window at ${node.name}${when}: ${outrankedBy(step, node, record, last.record)}`;
}

const explainer: WindowTopNBehaviour['explainer'] = {
  arrival: (step, reception) =>
    reception.fate === Fate.Outranked
      ? outranked(step, reception, reception.frame)
      : beganToWait(step, reception),

  ending(step, reception, { end, frame, result, entry }) {
    const { node } = reception;
    if (end === 'outranked') return outranked(step, reception, frame);
    if (end === 'waiting') return stillWaits(step, node, entry!);
    if (!result) return say`ranked above the first place that ${node.name} gives, ${node.settings.from}`;
    const rank =
      node.settings.rankAs === undefined
        ? ''
        : ` with ${step.name.values(result.record, [node.settings.rankAs])}`;
    return say`kept its place at ${node.name} until its window closed, and left at ${step.name.at(frame)}${rank}`;
  },

  firing: letLeave,
  status: heldStatus,
  reach: () => undefined,
  legend: { rejected: 'Outranked' },
};

export const windowTopNBehaviour: WindowTopNBehaviour = {
  operators: windowTopNOperators,
  explainer,
  advisor: {
    findings: () => [],
    withoutWatermark: () => 'no row leaves it',
    unboundedState: () => undefined,
    remedies: {},
    waitLonger: () => [],
    sweeps: () => [],
  },
  java: sqlOperator('window Top-N'),
  sql: writeWindowTopN,
};
