import { onlyInJava } from '../../codegen/refusals';
import { quote } from '../../base/words';
import { ALIASES, writeJoin, type Join } from '../../codegen/sql/joins';
import type { Relation, Shape } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { sql, type Sql, type Term } from '../../codegen/sql/text';
import { clocked } from '../../codegen/sql/time';
import { intervalText } from '../../expression/sql/lengths';
import type { JoinNode } from './type';

/** A pair is at the later of its two times, which is one side's own only if the bounds see to that. */
function timingOf({ name, settings }: JoinNode, [left, right]: readonly Shape[]): ReturnType<Join['timing']> {
  const { lower = -Infinity, upper = Infinity } = settings;
  const [a, b] = [left!.time, right!.time];
  const later: Term | undefined = a &&
    b && { sql: sql`GREATEST(${a.sql}, ${b.sql})`, type: a.type, name: 'event_time' };
  return {
    time: later && (lower >= 0 ? b : upper <= 0 ? a : later),
    whyUntimed: `A pair of ${name} is at the later of its two times, and SQL can go by only one side's. Put a Select after it, with that side's time as its event time.`,
  };
}

export function writeIntervalJoin(script: ScriptWriter, node: JoinNode): void {
  const { lower, upper, dialect, kind, where, nullSafe } = node.settings;
  if (lower === undefined || upper === undefined)
    throw onlyInJava(node, 'An interval join that lacks a bound', [lower === undefined ? 'lower' : 'upper']);
  const timed = script.inputsOf(node).map((input) => clocked(script, node, input));
  const time = (side: number, shift = 0): Sql => [
    `${ALIASES[side]}.`,
    timed[side]![1].sql,
    shift === 0 ? '' : ` ${shift < 0 ? '-' : '+'} ${intervalText(Math.abs(shift))}`,
  ];
  if (dialect !== 'sql')
    script.caveat(
      node,
      `SQL's interval join still pairs a late row, which the node ${quote(node.name)} drops, and holds the watermark back for the steps after it. Give that node the rules of Flink SQL to see that in the replay.`,
    );
  writeJoin(
    script,
    node,
    timed.map(([input]): Relation => input),
    {
      kind,
      where,
      nullSafe: dialect === 'sql' ? nullSafe : node.inputs[0]!.stream.key,
      on: () => [sql`${time(1)} BETWEEN ${time(0, lower)} AND ${time(0, upper)}`],
      timing: (sides) => timingOf(node, sides),
    },
  );
}
