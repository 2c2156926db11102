import { count } from '../../base/words';
import { sqlOperator } from '../../codegen/refusals';
import { writeLookup } from '../../codegen/sql/joins';
import type { Finding } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { noMatches, pairsFrom } from '../../explanation/no-matches';
import { onAllEngines } from '../../operator/plan';
import { withSetting } from '../../schema/edits';
import { Fate } from '../../trace/decisions';
import { NEVER } from '../../trace/frames';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import type { BehaviourOf } from '../behaviour';
import { lookupExplainer, missingMatch, tableIn } from './explainer';
import { globalTableJoin } from './kafka-streams';
import { LookupJoin, type LookupNode } from './operator';
import type { lookup } from './type';

/** An inner lookup that drops some records for their key alone. One that its condition turns away is meant to go. */
function missingRows(run: Run, node: LookupNode): Finding[] {
  if (node.settings.kind !== 'inner' || pairsFrom(run, node) === 0) return [];
  const reader = run.of(node);
  const { fate, input, key, frame, record, length } = reader.received;
  const table = tableIn(reader);
  const dropped: number[] = [];
  for (let at = 0; at < length; at++) {
    if (fate.at(at) !== Fate.Unmatched || input.at(at) === 1 || table.has(key.at(at))) continue;
    if (reader.undoneAt(frame.at(at)) === NEVER && !run.records.isRetraction(record.at(at))) dropped.push(at);
  }
  if (dropped.length === 0) return [];
  const first = { ...reader.reception(dropped[0]!), node };
  return [
    {
      code: 'missing-rows',
      severity: 'notice',
      node: node.id,
      message: `${node.name} dropped ${count(dropped.length, 'record')} whose key is not in its table, such as ${namingOf(run).record(first.record)}: ${missingMatch(run, first)}.`,
      frame: first.frame,
      mark: markOf(first),
      amount: dropped.length,
    },
  ];
}

export const lookupBehaviour: BehaviourOf<typeof lookup> = {
  operators: {
    ...onAllEngines((context, node) => new LookupJoin(context, node)),
    'kafka-streams': globalTableJoin,
  },
  explainer: lookupExplainer,
  advisor: {
    findings: (run, node) => [
      ...noMatches(run, node, (meetings) => {
        const [[first]] = meetings.find(([[left]]) => tableIn(run.of(node)).has(left!.key)) ?? [[]];
        return first
          ? [`no two of one key pass the condition ${node.settings.where}`, first]
          : ['the only key on both sides is null', meetings[0]![0][0]!];
      }),
      ...missingRows(run, node),
    ],
    withoutWatermark: () => undefined,
    unboundedState: () => undefined,
    remedies: {
      'missing-rows': ({ pipeline }, { id }) => [
        {
          title: 'A left outer lookup',
          pipeline: withSetting(pipeline, id, ['kind'], 'left'),
          gain: () => 'keeps the records that find no row',
          catch: "the table's fields are null in them",
        },
      ],
    },
    waitLonger: () => [],
    sweeps: () => [],
  },
  java: sqlOperator('lookup join'),
  sql: (script, node) => writeLookup(script, node, node.settings),
};
