import { sortTerms } from '../../codegen/sql/ranks';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { clocked } from '../../codegen/sql/time';
import type { SortNode } from './type';

export function writeSort(script: ScriptWriter, node: SortNode): void {
  const [input, time] = clocked(script, node, script.inputsOf(node)[0]!);
  const by = [{ term: time, way: '' }, ...sortTerms(input, node.settings.thenBy)];
  script.output(node, { ...input, order: { node, by } });
}
