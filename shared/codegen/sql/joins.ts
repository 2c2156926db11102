import { BadInput } from '../../base/problem';
import { BOOLEAN, commonType } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import type { GraphNode } from '../../schema/graph';
import { givesPairs, isOuter, type JoinRules } from '../../schema/joins';
import { paired, SIDES } from '../../schema/stream';
import { sqlPart } from './expressions';
import { mapped, plain, structOf, valueOf, type Relation, type Shape } from './relation';
import type { ScriptWriter } from './script-writer';
import type { Select } from './select-list';
import { Binds, Column, freeName, joined, lines, operand, sql, type Sql, type Term } from './text';
import { clocked } from './time';

export const ALIASES = ['l', 'r'] as const;

/** How a NOT IN compares. A subquery must say it with no OR. */
const EQUAL_OR_NULL = /(?<=^|\()(`left`\.[\w`]+) = (`right`\.[\w`]+) OR \1 IS NULL OR \2 IS NULL(?=$|\))/g;

const WORDS = { inner: 'JOIN', left: 'LEFT JOIN', right: 'RIGHT JOIN', full: 'FULL JOIN' };

export interface Join extends JoinRules {
  /** For a temporal or a lookup join, the left side's time. */
  asOf?: Term;
  /** What it matches by besides its key and its condition. */
  on?(sides: readonly Shape[]): Sql[];
  /** The time and the window of its results. A side that it may leave NULL has no time. */
  timing(sides: readonly Shape[]): Pick<Shape, 'time' | 'whyUntimed' | 'window'>;
  hinted?: (select: Sql) => Sql;
}

type Side = Omit<Relation, 'from'> & { from: Sql };

/** Whether a side's rows come out only with a match, in which its first key is never NULL. */
function hasKeyWhenPresent({ kind, nullSafe = [] }: JoinRules, node: GraphNode, side: number): boolean {
  const [first] = node.inputs[0]!.stream.key ?? [];
  return !isOuter(kind, side) && first !== undefined && !nullSafe.includes(first);
}

/** A side that may be missing from a pair needs a column that tells. It is added only if something asks. */
function witnessed(node: GraphNode, input: Relation, join: Join, side: number): Side {
  const known = hasKeyWhenPresent(join, node, side)
    ? input.key![0]
    : input.time?.attribute === 'plain' && input.time;
  if (known) return { ...input, record: { ...input.record, witness: known } };
  const names = new Set(input.names);
  const witness = new Column(freeName('found', names), BOOLEAN);
  const from = (): string =>
    witness.isRead ? `(SELECT *, TRUE AS ${sqlName(witness.name)} FROM ${input.from})` : input.from;
  return { ...input, from, names, record: { ...input.record, witness } };
}

function keysMatch(node: GraphNode, [left, right]: readonly Shape[], { nullSafe = [] }: JoinRules): Sql[] {
  return (node.inputs[0]!.stream.key ?? []).map((field, at) => {
    const [a, b] = [left!, right!].map(({ key }) => plainKey(key![at]!)) as [Term, Term];
    if (!commonType([a.type, b.type]))
      throw new BadInput({
        node: node.id,
        message: `SQL compares only keys of one type, and these are ${a.type.kind} and ${b.type.kind}. Give them the same with a map.`,
      });
    return sql`${a.sql} ${nullSafe.includes(field) ? 'IS NOT DISTINCT FROM' : '='} ${b.sql}`;
  });
}

const plainKey = (term: Term): Term => (term.type.kind === 'NULL' ? plain(term) : term);

export function writeJoin(
  script: ScriptWriter,
  node: GraphNode,
  inputs: readonly Relation[],
  join: Join,
): void {
  const { kind, asOf, hinted = (select) => select } = join;
  const where = givesPairs(kind) ? join.where : join.where?.replace(EQUAL_OR_NULL, '($1 = $2) IS NOT FALSE');
  if (!givesPairs(kind) && (join.nullSafe ?? /\bOR\b|\bDISTINCT\b/i.test(where ?? '')))
    script.caveat(
      node,
      `With an OR or IS NOT DISTINCT FROM in a subquery, Flink finds no match for a left row with a NULL in a field that it reads, where ${node.name} may.`,
    );
  const isPadded = (side: number): boolean => isOuter(kind, 1 - side);
  const own = inputs.map((input, side) => (isPadded(side) ? witnessed(node, input, join, side) : input));
  const sides = own.map((input, side) =>
    mapped(input, (term) => ({
      ...term,
      sql: [`${ALIASES[side]}.`, term.sql],
      attribute: term.attribute && isPadded(side) ? 'padded' : term.attribute,
    })),
  );
  const pair = structOf(sides.map(({ record }, side) => [SIDES[side]!, record]));
  const streams = node.inputs.map(({ stream }) => stream);
  const conditions = [
    ...keysMatch(node, sides, join),
    ...(join.on?.(sides) ?? []),
    ...(where === undefined ? [] : [operand(valueOf(sqlPart(where, pair, paired(streams))), Binds.And)]),
  ];
  const matches = (indent: string): Sql =>
    conditions.length > 0 ? joined(conditions, `\n${indent}AND `) : 'TRUE';
  const timing = join.timing(
    sides.map((shape, side) => (isPadded(side) ? { ...shape, time: undefined } : shape)),
  );
  const from = sql`FROM ${own[0]!.from} AS l`;
  const right = sql`${own[1]!.from}${asOf ? sql` FOR SYSTEM_TIME AS OF l.${asOf.sql}` : ''} AS r`;
  const [left, match] = sides.map(({ key = [] }) => key[0]?.sql ?? '');
  function afterFrom(): Sql {
    if (kind !== 'semi' && kind !== 'anti')
      return lines(sql`${WORDS[kind]} ${right}`, sql`  ON ${matches('  ')}`);
    if (kind === 'semi' && conditions.length === 1 && sides[0]!.key && !join.nullSafe)
      return sql`WHERE ${left!} IN (SELECT ${match!} FROM ${right})`;
    return lines(
      `WHERE ${kind === 'anti' ? 'NOT ' : ''}EXISTS (`,
      sql`  SELECT 1 FROM ${right}`,
      conditions.length > 0 && sql`  WHERE ${matches('    ')}`,
      ')',
    );
  }
  const query = (select: Select): Sql => lines(hinted(select()), from, afterFrom());
  script.view(node, { record: givesPairs(kind) ? pair : sides[0]!.record, ...timing }, query);
}

/** A join with a table that is there from the start. */
export function writeLookup(script: ScriptWriter, node: GraphNode, rules: JoinRules): void {
  const [left, right] = script.inputsOf(node) as [Relation, Relation];
  const [probe, asOf] = clocked(script, node, left, 'processing');
  writeJoin(script, node, [probe, right], { ...rules, asOf, timing: ([own]) => timingOf(own!) });
}

export const timingOf = ({ time, whyUntimed, window }: Shape): ReturnType<Join['timing']> => ({
  time,
  whyUntimed,
  window,
});
