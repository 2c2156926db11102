import { writeOneRow } from '../../codegen/sql/ranks';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { requireTtl } from '../../codegen/sql/time';
import { isMaterializer } from '../materializer';
import type { KeepNode } from './type';

export function writeKeep(script: ScriptWriter, node: KeepNode): void {
  const { which, time, ttl } = node.settings;
  requireTtl(script, node, ttl);
  // The sinks after it ask Flink for one.
  if (isMaterializer(node)) return script.output(node, script.inputsOf(node)[0]!);
  if (node.inputs[0]!.stream.changesFrom)
    script.caveat(
      node,
      `On a stream that changes, SQL runs ${node.name} as a Top-1, which has no processing time and keeps the first of equal rows.`,
    );
  writeOneRow(script, node, which, time === 'event');
}
