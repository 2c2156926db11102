// Which conditions Flink's planner knows to be untrue of a NULL. It knows only some of those that are.

import { CHAIN } from '../../expression/chain';
import { parseSql } from '../../expression/sql/parser';
import { isConstant, shapeOf, type Syntax } from '../../expression/sql/syntax';
import { comparisonsIn, TURNED, type Condition } from '../resolve/conditions';
import type { Term } from '../resolve/relation';
import type { Terms } from '../resolve/terms';

type IsNull = (column: number) => boolean;

/** Whether no row passes in which these columns are NULL. */
export type Rejection = (isNull: IsNull) => boolean;

const NULL_IF_ANY_IS = new Set(
  '=,<>,<,<=,>,>=,+,-,*,/,NOT,CAST,LIKE,SIMILAR TO,TRIM,FLOOR,CEIL,CEILING,ITEM'.split(','),
);
const OF_TIMES = /^(?:EXTRACT|TIMESTAMP(?:ADD|DIFF)|YEAR|QUARTER|MONTH|WEEK|DAYOF\w+|HOUR|MINUTE|SECOND)$/;

/** With `c3` for column 3. */
function syntaxOf({ pieces }: Term): Syntax {
  return parseSql(pieces.map((piece) => (typeof piece === 'number' ? ` c${piece}` : piece)).join(''));
}

function givesNull(syntax: Syntax, isNull: IsNull): boolean {
  if (syntax.kind === 'name') return syntax.path.length === 1 && isNull(Number(syntax.path[0]!.slice(1)));
  if (syntax.kind !== 'call') return false;
  const nulls = syntax.operands.map((operand) => givesNull(operand, isNull));
  if (syntax.name === 'AND' || syntax.name === 'OR') return nulls.every(Boolean);
  if (syntax.name === 'IN' || syntax.name === 'BETWEEN') return nulls[0]!;
  return (
    (NULL_IF_ANY_IS.has(syntax.name) || syntax.name === CHAIN || OF_TIMES.test(syntax.name)) &&
    nulls.some(Boolean)
  );
}

/** For a comparison of a column with constants: the column, and the ends that it sets. */
function rangeIn(syntax: Syntax): { of: string; ends: string[] } | undefined {
  if (syntax.kind !== 'call') return undefined;
  const { name, operands } = syntax;
  if (name === 'NOT' || name === 'OR') {
    const parts = operands.map(rangeIn);
    const of = parts[0]?.of;
    if (!of || parts.some((part) => part?.of !== of)) return undefined;
    const ends = parts.flatMap((part) => part!.ends);
    return { of, ends: name === 'OR' ? ends : ends.map((end) => TURNED[end] ?? end) };
  }
  const [subject, other] = operands.filter((operand) => !isConstant(operand));
  const isColumn = subject?.kind === 'name' || (subject?.kind === 'call' && subject.name === 'CAST');
  if (!isColumn || other) return undefined;
  const of = shapeOf(subject);
  if (name === 'IN' || name === '<>' || name === '=')
    return { of, ends: operands.filter(isConstant).map((value) => shapeOf(value)) };
  const ends = comparisonsIn(syntax).map(([a, sign]) => (a === subject ? sign : TURNED[sign]!)[0]!);
  return ends.length > 0 ? { of, ends } : undefined;
}

/** Flink first folds a column's ranges and lists, if they have two ends or more, into one search that it then cannot judge. */
function rejectsAll(parts: readonly Syntax[], isNull: IsNull): boolean {
  const ranges = parts.map(rangeIn);
  const isSearched = (of: string): boolean =>
    new Set(ranges.flatMap((range) => (range?.of === of ? range.ends : []))).size > 1;
  return parts.some(
    (part, index) => !(ranges[index] && isSearched(ranges[index].of)) && rejects(part, isNull),
  );
}

function rejects(syntax: Syntax, isNull: IsNull): boolean {
  if (syntax.kind !== 'call') return givesNull(syntax, isNull);
  const { name, operands } = syntax;
  const [first] = operands as [Syntax];
  if (name === 'AND') return rejectsAll(operands, isNull);
  if (name === 'OR') return operands.every((operand) => rejectsAll([operand], isNull));
  if (name === 'BETWEEN') return operands.some((operand) => givesNull(operand, isNull));
  if (name === 'IS TRUE' || name === 'IS FALSE') return givesNull(first, isNull);
  if (name === 'NOT' && first.kind === 'call' && first.name === 'IS DISTINCT FROM')
    return first.operands.some(isConstant) && first.operands.some((operand) => givesNull(operand, isNull));
  if (name === 'NOT' && first.kind === 'call' && (first.name === 'IS NULL' || first.name === 'OR'))
    return first.operands.some((operand) => givesNull(operand, isNull));
  return givesNull(syntax, isNull);
}

export function rejectionBy(conditions: readonly Condition[], terms: Terms): Rejection {
  return (isNull) =>
    rejectsAll(
      conditions.map(({ syntax, scope }) => syntaxOf(terms.of(syntax, scope))),
      isNull,
    );
}

/** The same, on the input of a SELECT with these terms. */
export function rejectionBefore(terms: readonly Term[], after: Rejection): Rejection {
  return (isNull) => after((column) => givesNull(syntaxOf(terms[column]!), isNull));
}
