import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { joined, lines } from '../../codegen/sql/text';
import { merged } from '../../codegen/sql/union';
import type { GraphNode } from '../../schema/graph';

export function writeUnionAll(script: ScriptWriter, node: GraphNode): void {
  const inputs = script.inputsOf(node);
  const { shape, of } = merged(node, inputs);
  script.view(node, shape, (select) =>
    joined(
      inputs.map(({ from }, at) =>
        lines(
          select((term) => of(term, at)),
          `FROM ${from}`,
        ),
      ),
      '\nUNION ALL\n',
    ),
  );
}
