import { sortTerms, windowOf, writeRank } from '../../codegen/sql/ranks';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import type { WindowTopNNode } from './type';

export function writeWindowTopN(script: ScriptWriter, node: WindowTopNNode): void {
  const input = script.inputsOf(node)[0]!;
  const { start, end } = windowOf(node, input);
  const order = sortTerms(input, node.settings.orderBy);
  const isLast = order[0]?.term.attribute !== undefined && order[0].way.startsWith(' DESC');
  if (isLast !== (node.settings.ties === 'last'))
    script.caveat(node, `Of two equal rows, SQL may rank another one higher than ${node.name} does.`);
  const partition = [start, end, ...(input.key ?? [])];
  writeRank(
    script,
    node,
    input,
    { partition, order: order.length > 0 ? order : [{ term: end, way: '' }] },
    node.settings,
  );
}
