import { classicCondition } from '../../codegen/sql/classic';
import { sqlPart } from '../../codegen/sql/expressions';
import { valueOf } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { lines, sql } from '../../codegen/sql/text';
import type { GraphNode } from '../../schema/graph';
import type { filter } from './type';

export function writeWhere(script: ScriptWriter, node: GraphNode<typeof filter.settings>): void {
  const { where, dialect } = node.settings;
  const input = script.inputsOf(node)[0]!;
  const test =
    dialect === 'sql'
      ? valueOf(sqlPart(where, input.record, node.inputs[0]!.stream))
      : classicCondition(script, node, where, input);
  script.viewOf(node, input, lines('SELECT *', `FROM ${input.from}`, sql`WHERE ${test.sql}`));
}
