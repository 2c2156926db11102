import { say } from '../../base/sentence';
import { call } from '../../codegen/java';
import { extended, spread, type Flow } from '../../codegen/job-writer';
import { expressionDerivation, plainStatus } from '../../explanation/explainer';
import { nodeEvaluator } from '../../expression/dialects';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import { writeMapView } from './sql';
import type { map } from './type';

export const mapBehaviour: BehaviourOf<typeof map> = {
  operators: onAllEngines((context, node) => {
    const { set, dialect } = node.settings;
    const { records } = context;
    const shape = context.shape('extends', Object.keys(set));
    const fields = Object.entries(set).map(([field, text]) =>
      nodeEvaluator(context, node, text, dialect, field),
    );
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
    derivation: (node, field = '') => {
      const { set, dialect } = node.settings;
      return Object.hasOwn(set, field) ? expressionDerivation(node, set[field]!, dialect) : undefined;
    },
    status: plainStatus,
  },
  java(job, node) {
    const [input] = job.inputsOf(node) as [Flow];
    const fields = Object.entries(node.settings.set).map(
      ([field, text]) => [field, job.expression(node, text, node.settings.dialect)] as const,
    );
    const { type, code, key } = extended(job, node, input, new Map(fields));
    job.operator(node, spread(input), [call('map', [`row -> ${code}`])], { type, key });
  },
  sql: writeMapView,
};
