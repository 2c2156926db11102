import { sqlOperator } from '../../codegen/refusals';
import { forgottenState, ttlSweeps, type Forgetting, type Loss } from '../../explanation/forgetting';
import { growingRanks, lostRanks } from '../../explanation/rank-words';
import { Fate } from '../../trace/decisions';
import { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { isOverwritten } from '../sink/type';
import { keepExplainer } from './explainer';
import { keepOperators } from './operator';
import { writeKeep } from './sql';
import { waitsForWatermark, type keep, type KeepNode } from './type';

type KeepBehaviour = BehaviourOf<typeof keep>;

function lostRows(run: Run, node: KeepNode): Loss {
  if (node.inputs[0]!.stream.changesFrom) return lostRanks(run, node);
  const { which, time } = node.settings;
  const isNewer = ({ gone, came }: Forgetting): boolean =>
    time === 'processing' || run.records.time(came.record) >= run.records.time(gone.record);
  return {
    noun: 'row',
    verdict: (_gone, { fate }) => (fate === Fate.Dropped ? undefined : 'needed'),
    effect: () =>
      which === 'first'
        ? 'let a second row of its key through'
        : 'sent the next as a new row, without taking the old one back',
    isHarmless: (all) => which === 'last' && isOverwritten(node) && all.every(isNewer),
  };
}

const advisor: KeepBehaviour['advisor'] = {
  findings: (run, node) => forgottenState(run, node, lostRows(run, node)),
  withoutWatermark: ({ settings, inputs }) =>
    waitsForWatermark(settings, inputs[0]!.stream) ? 'no row leaves it' : undefined,
  unboundedState: (run, node) => growingRanks(run, node, 'a row for every key'),
  remedies: {},
  waitLonger: () => [],
  sweeps: ttlSweeps,
};

export const keepBehaviour: KeepBehaviour = {
  operators: keepOperators,
  explainer: keepExplainer,
  advisor,
  java: sqlOperator('deduplication'),
  sql: writeKeep,
};
