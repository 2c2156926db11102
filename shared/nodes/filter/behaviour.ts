import { say } from '../../base/sentence';
import { formatNumber, shorten } from '../../base/words';
import { condition } from '../../codegen/expressions';
import { spread, type Flow } from '../../codegen/job-writer';
import { expressionDerivation } from '../../explanation/explainer';
import { nodeEvaluator } from '../../expression/dialects';
import { onAllEngines } from '../../operator/plan';
import { Fate } from '../../trace/decisions';
import type { BehaviourOf } from '../behaviour';
import { writeWhere } from './sql';
import type { filter } from './type';

export const filterBehaviour: BehaviourOf<typeof filter> = {
  operators: onAllEngines((context, node) => {
    const test = nodeEvaluator(context, node, node.settings.where, node.settings.dialect);
    return {
      onRecord: (record, key) =>
        test(record) === true ? context.emit(record, key) : context.reject(Fate.Filtered),
    };
  }),
  explainer: {
    arrival: (_step, { node, fate }) =>
      say`${fate === Fate.Filtered ? 'did not pass' : 'passed'} ${shorten(node.settings.where)}`,
    derivation: (node) => expressionDerivation(node, node.settings.where, node.settings.dialect),
    status: (_run, _node, { received, sent }) => [
      `${formatNumber(sent)} of ${formatNumber(received)} passed`,
    ],
  },
  java(job, node) {
    const [input] = job.inputsOf(node) as [Flow];
    const test = condition(job.expression(node, node.settings.where, node.settings.dialect));
    job.operator(node, spread(input), [`filter(row -> ${test})`], input);
  },
  sql: writeWhere,
};
