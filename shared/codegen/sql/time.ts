import { BadInput } from '../../base/problem';
import { durationText } from '../../expression/sql/lengths';
import { sqlName, sqlText } from '../../expression/sql/words';
import { INSTANT } from '../../schema/field-type';
import { STATE_TTL } from '../../schema/flink-options';
import type { GraphNode } from '../../schema/graph';
import type { Relation, Shape } from './relation';
import type { ScriptWriter } from './script-writer';
import { Column, freeName, joined, lines, render, sql, type Sql, type Term } from './text';

/** Flink takes an offset only after GMT. */
export const zoneText = (zone = 'UTC'): string => zone.replace(/^[+-]/, 'GMT$&');

export const PROCTIME: Term = { sql: 'PROCTIME()', type: INSTANT };

/** The time attribute that a node goes by. */
export function attributeOf(
  node: GraphNode,
  { time, whyUntimed = 'Results by processing time have none, nor those that an outer join may pad.' }: Shape,
): Term {
  if (time?.attribute) return time;
  const message = `In SQL this needs a time attribute, and its input has none. ${whyUntimed}`;
  throw new BadInput({ node: node.id, message });
}

/** An input with a column of the time that a node goes by. Processing time gets a view that adds one. */
export function clocked(
  script: ScriptWriter,
  node: GraphNode,
  input: Relation,
  domain = node.time.domain,
): [Relation, Term] {
  if (domain !== 'processing') return [input, attributeOf(node, input)];
  const names = new Set(input.names);
  const clock = new Column(freeName('proc_time', names), INSTANT);
  const query = `SELECT *, PROCTIME() AS ${sqlName(clock.name)}\nFROM ${input.from}`;
  return [script.viewOf(node, { ...input, names }, query, 'clock'), clock];
}

/** An input whose key is columns as they are, and that has no column of some names. */
export function prepared(
  script: ScriptWriter,
  node: GraphNode,
  input: Relation,
  { needsColumns = false, avoid = [] as readonly string[] },
): Relation {
  const isReady = !needsColumns || (input.key ?? []).every((term) => term instanceof Column);
  if (isReady && !avoid.some((name) => input.names.has(name))) return input;
  return script.view(node, input, (select) => lines(select(), `FROM ${input.from}`), {
    part: 'input',
    avoid,
  });
}

export const noTimeAfter = ({ name }: GraphNode): Pick<Shape, 'time' | 'whyUntimed' | 'window'> => ({
  time: undefined,
  window: undefined,
  whyUntimed: `None is left after ${name}.`,
});

const ttlText = (ttl: number | undefined): string | undefined => (ttl ? durationText(ttl) : undefined);

/** For state that only the job's own setting bounds. */
export function requireTtl(script: ScriptWriter, node: GraphNode, ttl: number | undefined): void {
  script.settings.require(node, STATE_TTL, ttlText(ttl), 'time to live');
}

export const needsTtlHint = (script: ScriptWriter, ttl: number | undefined): boolean =>
  ttlText(ttl) !== script.settings.values[STATE_TTL];

/** A SELECT with a hint for the inputs, by name, whose time to live is not the job's. */
export function withTtlHint(
  script: ScriptWriter,
  select: Sql,
  ttls: readonly [string, number | undefined][],
): Sql {
  script.settings.prefer(STATE_TTL, ttlText(ttls[0]![1]));
  return () => {
    const own = ttls.filter(([, ttl]) => needsTtlHint(script, ttl));
    if (own.length === 0) return select;
    const hints = own.map(([name, ttl]) => `${sqlText(name)} = ${sqlText(ttlText(ttl) ?? '0 s')}`);
    return render(select).replace('SELECT', () =>
      render(sql`SELECT /*+ STATE_TTL(${joined(hints, ', ')}) */`),
    );
  };
}
