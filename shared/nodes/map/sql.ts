import { classicPart } from '../../codegen/sql/classic';
import { sqlPart } from '../../codegen/sql/expressions';
import { extended, type Part } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { lines } from '../../codegen/sql/text';
import type { GraphNode } from '../../schema/graph';
import type { map } from './type';

export function writeMapView(script: ScriptWriter, node: GraphNode<typeof map.settings>): void {
  const { set, dialect } = node.settings;
  const input = script.inputsOf(node)[0]!;
  const partOf = (text: string): Part =>
    dialect === 'sql'
      ? sqlPart(text, input.record, node.inputs[0]!.stream)
      : classicPart(script, node, text, input);
  const added = Object.entries(set).map(([field, text]) => [field, partOf(text)] as const);
  script.view(node, extended(input, added), (select) => lines(select(), `FROM ${input.from}`));
}
