import { timingOf, writeJoin } from '../../codegen/sql/joins';
import { windowOf } from '../../codegen/sql/ranks';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { sql } from '../../codegen/sql/text';
import type { WindowJoinNode } from './type';

export function writeWindowJoin(script: ScriptWriter, node: WindowJoinNode): void {
  writeJoin(script, node, script.inputsOf(node), {
    ...node.settings,
    on(sides) {
      const [left, right] = sides.map((side) => windowOf(node, side));
      return (['start', 'end'] as const).map((bound) => sql`${left![bound].sql} = ${right![bound].sql}`);
    },
    timing: (sides) => timingOf(sides.find(({ time }) => time) ?? sides[0]!),
  });
}
