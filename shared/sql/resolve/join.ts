import { ownLimit, refusalAt, type Syntax } from '../../expression/sql/syntax';
import { commonType, typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import { isTimestamp } from '../../schema/field-type';
import type { Join } from '../parse/syntax';
import { columnsIn, type JoinBound, type NamedTerm, type Relation, type Term } from './relation';
import type { Scope } from './scope';
import { castTo, type Terms } from './terms';
import { shiftedName } from './times';

/** A test that a join's rows must pass, from its ON or from the WHERE around it. */
export interface Condition {
  syntax: Syntax;
  /** Its columns start with the join's. */
  scope: Scope;
  clause: string;
}

export function conditionsOf(syntax: Syntax | undefined, scope: Scope, clause: string): Condition[] {
  if (syntax?.kind === 'call' && syntax.name === 'AND')
    return syntax.operands.flatMap((part) => conditionsOf(part, scope, clause));
  return syntax ? [{ syntax, scope, clause }] : [];
}

type Comparison = [a: Syntax, sign: string, b: Syntax];

const TURNED: Readonly<Record<string, string>> = { '=': '=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

function comparisonsIn(syntax: Syntax): Comparison[] {
  if (syntax.kind !== 'call') return [];
  const [a, b, c] = syntax.operands as [Syntax, Syntax, Syntax];
  if (syntax.name === 'BETWEEN')
    return [
      [a, '>=', b],
      [a, '<=', c],
    ];
  return TURNED[syntax.name] ? [[a, syntax.name, b]] : [];
}

interface Bounds {
  times: [number, number];
  lower?: JoinBound;
  upper?: JoinBound;
}

/** What a comparison of a time attribute of each side says about right − left. */
function boundsIn(
  [a, sign, b]: Comparison,
  scope: Scope,
  [split, width]: [number, number],
): Bounds | undefined {
  const [first, second] = [shiftedName(a), shiftedName(b)];
  if (!first || !second) return undefined;
  const [x, y] = [first, second].map(({ name }) => scope.find(name)!.column) as [number, number];
  if (
    !scope.columns[x]!.time ||
    !scope.columns[y]!.time ||
    x < split === y < split ||
    Math.max(x, y) >= width
  )
    return undefined;
  const turned = x < split;
  const direction = turned ? -1 : 1;
  const value = direction * (second.shift - first.shift) + 0;
  const written = { from: b.from, to: b.to, column: second.name, shift: second.shift, sign: direction };
  const relation = turned ? TURNED[sign]! : sign;
  const strict = relation.endsWith('=') ? 0 : 1;
  return {
    times: [Math.min(x, y), Math.max(x, y) - split],
    lower: relation.startsWith('<') ? undefined : { value: value + strict, written },
    upper: relation.startsWith('>') ? undefined : { value: value - strict, written },
  };
}

/** For an equality of something on the left with something on the right: the two, each over its own side. */
function keysIn(
  { syntax, scope }: Condition,
  [split, width]: [number, number],
  terms: Terms,
): Term[] | undefined {
  if (syntax.kind !== 'call' || syntax.name !== '=') return undefined;
  const both = syntax.operands.map((operand) => terms.of(operand, scope));
  const within = (from: number, to: number): Term | undefined =>
    both.find(
      (term) => columnsIn(term).length > 0 && columnsIn(term).every((each) => each >= from && each < to),
    );
  const [left, right] = [within(0, split), within(split, width)];
  const type = left && right && commonType([left.type, right.type]);
  if (!type) return undefined;
  const moved: Term = {
    type: right.type,
    pieces: right.pieces.map((piece) => (typeof piece === 'number' ? piece - split : piece)),
    column: right.column === undefined ? undefined : right.column - split,
  };
  // Whole numbers and texts are equal as they are, whatever their declared size.
  const alike = [left, right].every((each) => /INT$|STRING/.test(each.type.kind));
  return [left, moved].map((term) => (alike ? term : castTo(term, type)));
}

function otherJoin(join: Join, sides: readonly Relation[], conditions: readonly Condition[]): Error {
  if (sides.every((side) => side.columns.some(({ window }) => window)))
    return ownLimit(join, 'a window join');
  const compared = conditions.flatMap(({ syntax, scope }) =>
    comparisonsIn(syntax)
      .flatMap(([a, , b]) => [shiftedName(a), shiftedName(b)])
      .flatMap((shifted) => (shifted ? scope.columns[scope.find(shifted.name)!.column]! : [])),
  );
  const plain = compared.find(({ type, time }) => isTimestamp(type) && !time);
  return ownLimit(
    join,
    'a regular join, which keeps every row for ever',
    plain
      ? `It is no interval join, in Flink either, since ${sqlName(plain.name)} is not a time attribute. That takes a WATERMARK.`
      : "For an interval join, bound the two time attributes in its own ON or WHERE, as in b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' MINUTE.",
  );
}

/** An interval join. It takes its keys and its bounds out of `conditions`, and the rest are left to filter by. */
export function resolveJoin(
  join: Join,
  sides: [Relation, Relation],
  conditions: Set<Condition>,
  terms: Terms,
  owner: string,
): Relation {
  const columns = sides.flatMap((side) => side.columns).map((column) => ({ ...column, window: undefined }));
  const extent: [number, number] = [sides[0].columns.length, columns.length];
  const keys: [NamedTerm[], NamedTerm[]] = [[], []];
  const bounds: Bounds[] = [];
  for (const condition of conditions) {
    const found = comparisonsIn(condition.syntax).map((each) => boundsIn(each, condition.scope, extent));
    bounds.push(...found.filter((each) => each !== undefined));
    const pair = found.some(Boolean) ? undefined : keysIn(condition, extent, terms);
    pair?.forEach((term, side) =>
      keys[side]!.push({ ...term, name: sides[side]!.columns[term.column ?? -1]?.name ?? 'join_key' }),
    );
    if (pair ?? (found.length > 0 && found.every(Boolean))) conditions.delete(condition);
  }
  const [lower] = bounds.flatMap((each) => each.lower ?? []).sort((a, b) => b.value - a.value);
  const [upper] = bounds.flatMap((each) => each.upper ?? []).sort((a, b) => a.value - b.value);
  if (!lower || !upper) throw otherJoin(join, sides, [...conditions]);
  if (join.type !== 'INNER') throw ownLimit(join, `a ${join.type} interval join`, 'An inner one runs.');
  const { times } = bounds[0]!;
  if (bounds.some((each) => each.times.join() !== times.join()))
    throw ownLimit(join, 'an interval join that compares more than one time attribute of a side');
  const [left, right] = times.map((column, side) => sides[side]!.columns[column]!);
  if (left!.time !== right!.time)
    throw refusalAt(join, 'This compares event time with processing time. Use the same on both sides.');
  if (left!.type.kind !== right!.type.kind)
    throw refusalAt(
      join,
      `The two time attributes must have one type, but they are ${typeText(left!.type)} and ${typeText(right!.type)}.`,
    );
  return { kind: 'join', sides, keys, times, lower, upper, columns, at: join, owner };
}
