import { say } from '../../base/sentence';
import { formatNumber, shorten } from '../../base/words';
import { condition } from '../../codegen/expressions';
import type { Flow } from '../../codegen/job-writer';
import { expressionDerivation } from '../../explanation/explainer';
import { evaluator } from '../../expression/evaluate';
import { parseExpression } from '../../expression/parse';
import { onAllEngines } from '../../operator/plan';
import { Fate } from '../../trace/decisions';
import type { BehaviourOf } from '../behaviour';
import type { filter } from './type';

export const filterBehaviour: BehaviourOf<typeof filter> = {
  operators: onAllEngines((context, { settings }) => {
    const test = evaluator(parseExpression(settings.where), context.records);
    return {
      onRecord: (record, key) =>
        test(record) === true ? context.emit(record, key) : context.reject(Fate.Filtered),
    };
  }),
  explainer: {
    arrival: (_step, { node, fate }) =>
      say`${fate === Fate.Filtered ? 'did not pass' : 'passed'} ${shorten(node.settings.where)}`,
    derivation: ({ settings }) => expressionDerivation(settings.where),
    status: (_run, _node, { received, sent }) => [
      `${formatNumber(sent)} of ${formatNumber(received)} passed`,
    ],
  },
  java(job, node) {
    const [{ type, code, key }] = job.inputsOf(node) as [Flow];
    job.operator(
      node,
      type,
      code,
      [`filter(row -> ${condition(job.expression(node, node.settings.where))})`],
      key,
    );
  },
};
