import { ALIASES, writeJoin, writeLookup } from '../../codegen/sql/joins';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { noTimeAfter, requireTtl, withTtlHint } from '../../codegen/sql/time';
import { timesToLiveOf } from '../../schema/graph';
import { givesPairs } from '../../schema/joins';
import type { Stream } from '../../schema/stream';
import type { RegularJoinNode } from './type';

export function writeRegularJoin(script: ScriptWriter, node: RegularJoinNode): void {
  const { kind, where, nullSafe } = node.settings;
  const [left, right] = node.inputs.map(({ stream }) => stream) as [Stream, Stream];
  // Only a lookup finds a table that is there from the start.
  if (right.isStatic && !left.isStatic && right.key && (kind === 'inner' || kind === 'left'))
    return writeLookup(script, node, { kind, where, nullSafe });
  if (left.isStatic || right.isStatic)
    script.caveat(
      node,
      `At ${node.name}, a static table is there from the start. In SQL its rows race with the other side's.`,
    );
  const inputs = script.inputsOf(node);
  if (inputs.every(({ key, window }) => window && key?.includes(window.start) && key.includes(window.end)))
    script.caveat(
      node,
      `SQL takes a join by both bounds of a window for a window join, which waits for the watermark.`,
    );
  const ttls = timesToLiveOf(node).map((ttl, side): [string, number | undefined] => [ALIASES[side]!, ttl]);
  // A subquery takes no hint.
  if (!givesPairs(kind)) for (const [, ttl] of ttls) requireTtl(script, node, ttl);
  writeJoin(script, node, inputs, {
    kind,
    where,
    nullSafe,
    timing: () => noTimeAfter(node),
    hinted: (select) => withTtlHint(script, select, ttls),
  });
}
