import { memo } from '../../base/memo';
import { say } from '../../base/sentence';
import { sqlOperator } from '../../codegen/refusals';
import { expressionDerivation, plainStatus } from '../../explanation/explainer';
import { withoutSides } from '../../explanation/field-names';
import { onAllEngines } from '../../operator/plan';
import type { BehaviourOf } from '../behaviour';
import { Projection } from './operator';
import { writeSelect } from './sql';
import { select, type SelectNode } from './type';

/** The columns that are not simply a field of the input under the same name, on whichever side of a join. */
const newColumnsOf = memo(({ settings, inputs }: SelectNode): string[] => {
  const taken = select.renames!(settings, inputs[0]!.stream);
  return settings.columns.map(({ as }) => as).filter((as) => withoutSides(taken.get(as) ?? '') !== as);
});

export const selectBehaviour: BehaviourOf<typeof select> = {
  operators: onAllEngines((context, node) => new Projection(node, context)),
  explainer: {
    arrival: (_step, { node }) => say`passed ${node.name}`,
    ending({ run: { records }, name }, { node, record }, { result }) {
      const values = name.values(result!.record, newColumnsOf(node));
      const time = records.time(result!.record);
      const moved = time === records.time(record) ? '' : `, and now has the event time ${name.time(time)}`;
      return values ? say`got ${values} at ${node.name}${moved}` : say`passed ${node.name}${moved}`;
    },
    derivation(node, field = '') {
      const column = node.settings.columns.find(({ as }) => field === as || field.startsWith(`${as}.`));
      return column && expressionDerivation(node, column.expression, 'sql');
    },
    status: plainStatus,
  },
  java: sqlOperator('SELECT'),
  sql: writeSelect,
};
