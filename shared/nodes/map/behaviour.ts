import { say } from '../../base/sentence';
import { call } from '../../codegen/java';
import { extended, type Flow } from '../../codegen/job-writer';
import { expressionDerivation, plainStatus } from '../../explanation/explainer';
import { evaluator } from '../../expression/evaluate';
import { parseExpression } from '../../expression/parse';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import type { map } from './type';

export const mapBehaviour: BehaviourOf<typeof map> = {
  operators: onAllEngines((context, { settings: { set } }) => {
    const { records } = context;
    const shape = context.shape('extends', Object.keys(set));
    const fields = Object.values(set).map((text) => evaluator(parseExpression(text), records));
    return {
      onRecord(record, key) {
        const values = fields.map((field) => field(record));
        context.emit(records.extend(shape, record, values), key);
      },
    };
  }),
  explainer: {
    arrival: (_step, { node }) => say`passed ${node.name}`,
    ending({ name }, { node }, { result }) {
      const values = name.values(result!.record, Object.keys(node.settings.set));
      return values ? say`got ${values} at ${node.name}` : say`passed ${node.name}`;
    },
    derivation: ({ settings: { set } }, field = '') =>
      Object.hasOwn(set, field) ? expressionDerivation(set[field]!) : undefined,
    status: plainStatus,
  },
  java(job, node) {
    const [input] = job.inputsOf(node) as [Flow];
    const fields = Object.entries(node.settings.set).map(
      ([field, text]) => [field, job.expression(node, text)] as const,
    );
    const { type, code, key } = extended(job, node, input, new Map(fields));
    job.operator(node, type, input.code, [call('map', [`row -> ${code}`])], key);
  },
};
