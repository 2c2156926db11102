import { sqlPart } from '../../codegen/sql/expressions';
import { structOf, termAt, type Shape } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { lines } from '../../codegen/sql/text';
import { sqlExpressionOf } from '../../expression/sql/resolve';
import { fieldsIn } from '../../expression/tree';
import type { SelectNode } from './type';

export function writeSelect(script: ScriptWriter, node: SelectNode): void {
  const { columns, eventTime } = node.settings;
  const input = script.inputsOf(node)[0]!;
  const { stream } = node.inputs[0]!;
  const record = structOf(
    columns.map(({ as, expression }) => [as, sqlPart(expression, input.record, stream)]),
  );
  const timing: Partial<Shape> = {};
  if (eventTime !== undefined) {
    const own = termAt(record, eventTime);
    const { expression } = columns.find(({ as }) => as === eventTime)!;
    // A time that is computed from a time attribute is none. SQL can go only by that attribute.
    const read = fieldsIn(sqlExpressionOf(expression, stream)).map((field) => termAt(input.record, field));
    timing.time = [own, ...read].find(({ attribute }) => attribute) ?? own;
    timing.whyUntimed = `The event time of ${node.name} is not a source's own, as it is.`;
  }
  script.view(
    node,
    { ...input, record, key: undefined, ...timing },
    (select) => lines(select(), `FROM ${input.from}`),
    { isWhole: true },
  );
}
