import { BadInput } from '../../base/problem';
import { CHAIN } from '../../expression/chain';
import { parseSql } from '../../expression/sql/parser';
import { isPi, sqlExpressionOf } from '../../expression/sql/resolve';
import { partsOf, type NameSyntax, type Syntax } from '../../expression/sql/syntax';
import { tokenize } from '../../expression/sql/tokens';
import { DOUBLE, isInteger } from '../../expression/sql/types';
import type { FieldType } from '../../schema/field-type';
import { PLAIN, type Stream } from '../../schema/stream';
import { operandAt, partAt, valueOf, type Part, type Struct } from './relation';
import { Binds, cast, Column, operand, render, type Sql, type Term } from './text';

/** Some operators write an operand twice, so nesting them doubles the text. */
const MOST_CHARACTERS = 500_000;

/** The type that Flink gives some SQL, as `resolve` finds it in text whose columns are those of a stream. */
export function typeIn(
  text: Sql,
  resolve: (text: string, stream: Stream) => { type?: FieldType } = sqlExpressionOf,
): FieldType {
  const types = new Map<string, FieldType>();
  const name = ({ type }: Column): string => {
    const own = `c${types.size}`;
    types.set(own, type);
    return own;
  };
  // A join's aliases mean nothing to a stream.
  const written = render(text, name).replace(/\b[lr]\.(?=c\d)/g, '');
  if (written.length > MOST_CHARACTERS)
    throw new BadInput({ message: 'As SQL this is too long to read. Compute it in several steps.' });
  try {
    return resolve(written, { ...PLAIN, types }).type!;
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    const message = `In SQL every field has one type, and with those that its rows show, this does not hold: ${error.problem.message}`;
    throw new BadInput({ message });
  }
}

export const typed = (text: Sql, binds?: number): Term => ({ sql: text, type: typeIn(text), binds });

/** A node's own SQL with something else in the place of each name, and `clock` in that of PROCTIME(). Undefined leaves one as it is. */
export function renamed(
  text: string,
  place: (name: NameSyntax, caller?: string) => Sql | undefined,
  clock?: Sql,
): Sql {
  const pieces: [Syntax, Sql][] = [];
  const visit = (part: Syntax, caller?: string): void => {
    const piece =
      part.kind === 'name'
        ? !isPi(part) && place(part, caller)
        : part.kind === 'call' && part.name === 'PROCTIME' && clock;
    if (piece) pieces.push([part, piece]);
    const name = part.kind === 'call' ? part.name : caller;
    partsOf(part).forEach((inner, index, all) => {
      const sign = name === CHAIN ? all[index === 0 ? 1 : index - 1] : undefined;
      visit(inner, sign?.kind === 'word' ? sign.word : name);
    });
  };
  const syntax = parseSql(text);
  visit(syntax);
  pieces.sort(([a], [b]) => a.from - b.from);
  // Its range leaves out a comment at the end, which would swallow what follows.
  const { from, to } = rangeOfCode(text);
  return [
    ...pieces.map(([name, piece], at) => [text.slice(pieces[at - 1]?.[0].to ?? from, name.from), piece]),
    text.slice(pieces.at(-1)?.[0].to ?? from, to),
  ];
}

function rangeOfCode(text: string): { from: number; to: number } {
  const tokens = tokenize(text).filter(({ from, to }) => to > from);
  return { from: tokens[0]!.from, to: tokens.at(-1)!.to };
}

/** A node's own SQL on the columns that hold its input's records. */
export function onColumns(text: string, record: Struct, { types }: Stream): Sql {
  return renamed(text, ({ path }, caller) => {
    const field = path.join('.');
    const term = valueOf(operandAt(record, field));
    // A number with no declared type keeps its fraction.
    const isUntyped = path.every((_, at) => !types.has(path.slice(0, at + 1).join('.')));
    const divides = isUntyped && isInteger(term.type) && (caller === '/' || caller === 'AVG');
    return divides ? cast(term, DOUBLE).sql : operand(term, Infinity);
  });
}

/** A SQL expression of a node. A bare field stays what it is. */
export function sqlPart(text: string, record: Struct, stream: Stream): Part {
  const syntax = parseSql(text);
  if (syntax.kind === 'name' && !isPi(syntax)) return partAt(record, syntax.path.join('.'));
  return typed(onColumns(text, record, stream), bindsOf(syntax));
}

function bindsOf(syntax: Syntax): number | undefined {
  if (syntax.kind !== 'call') return undefined;
  return syntax.name === 'OR' ? Binds.Or : Binds.And;
}
