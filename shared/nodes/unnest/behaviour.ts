import { say, type Sentence } from '../../base/sentence';
import { count, formatNumber, shorten } from '../../base/words';
import { sqlOperator } from '../../codegen/refusals';
import { expressionDerivation } from '../../explanation/explainer';
import type { Step } from '../../explanation/step';
import { onlyStream } from '../../operator/kafka-streams';
import { onAllEngines } from '../../operator/plan';
import type { Reception } from '../../trace/reader/node-reader';
import { sendingsOf } from '../../trace/reader/outcome';
import type { BehaviourOf } from '../behaviour';
import { Unnest } from './operator';
import { writeUnnest } from './sql';
import type { unnest } from './type';

function arrival({ run, name }: Step, reception: Reception<(typeof unnest)['settings']>): Sentence {
  const { node, record } = reception;
  const [of, sent] = [shorten(node.settings.of), [...sendingsOf(run, reception)]];
  if (!sent[0]) return say`had nothing in ${of}, and went no further than ${node.name}`;
  if (run.records.parts(sent[0].record).length === run.records.parts(record).length)
    return say`had nothing in ${of}, and passed ${node.name} with nulls`;
  const values = name.values(sent[0].record, node.settings.as);
  return sent.length > 1
    ? say`became ${count(sent.length, 'record')} at ${node.name}, the first with ${values}`
    : say`got ${values} at ${node.name}`;
}

const everywhere = onAllEngines<(typeof unnest)['settings']>((context, node) => new Unnest(node, context));

export const unnestBehaviour: BehaviourOf<typeof unnest> = {
  operators: {
    ...everywhere,
    'kafka-streams': (node, job) =>
      onlyStream(node.inputs[0]!, 'flatMapValues', 'Use Flink or a batch.') ??
      everywhere['kafka-streams'](node, job),
  },
  explainer: {
    arrival,
    derivation(node, field) {
      const { of, as, ordinal } = node.settings;
      if (field !== undefined && !as.includes(field) && field !== ordinal) return undefined;
      return {
        ...expressionDerivation(node, of, 'sql'),
        formula: field === undefined ? `CARDINALITY(${of}) > 0` : `UNNEST(${of})`,
      };
    },
    status: (_run, _node, { received, sent }) => [`${formatNumber(received)} in · ${formatNumber(sent)} out`],
  },
  java: sqlOperator('UNNEST'),
  sql: writeUnnest,
};
