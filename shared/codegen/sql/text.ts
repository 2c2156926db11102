import { typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import type { FieldType } from '../../schema/field-type';

/** SQL that is not text yet. A function is asked only when all that reads its statement has been written. */
export type Sql = string | Column | (() => Sql) | readonly Sql[];

/** A value in a query. */
export interface Term {
  sql: Sql;
  type: FieldType;
  /** Set if it is a column as it is. */
  name?: string;
  /** Whether it is a time attribute. One that an outer join may leave NULL is `padded`. */
  attribute?: 'plain' | 'padded';
  /** How tightly its outermost operator binds. Unset, it needs no brackets. */
  binds?: number;
}

export const Binds = { Or: 1, And: 2, Test: 3, Sum: 4, Product: 5, Sign: 6 } as const;

/** A column of a table or a view. It knows whether anything reads it, so that a view selects no more than that. */
export class Column implements Term {
  readonly sql: Sql = this;
  isRead = false;

  constructor(
    public name: string,
    readonly type: FieldType,
    readonly attribute?: Term['attribute'],
  ) {}
}

export const NULL: Term = { sql: 'NULL', type: { kind: 'NULL' } };

export function sql(strings: TemplateStringsArray, ...parts: Sql[]): Sql {
  return strings.flatMap((text, index) => [text, parts[index] ?? '']);
}

export function joined(parts: readonly (Sql | false | undefined)[], separator: string): Sql {
  return parts
    .filter((part): part is Sql => Boolean(part))
    .flatMap((part, at) => (at ? [separator, part] : [part]));
}

export const lines = (...parts: (Sql | false | undefined)[]): Sql => joined(parts, '\n');

export const listOf = (terms: readonly Term[]): Sql =>
  joined(
    terms.map((term) => term.sql),
    ', ',
  );

function read(column: Column): string {
  column.isRead = true;
  return sqlName(column.name);
}

/** Marks the columns in it as read, unless it is given another way to name them. */
export function render(part: Sql, nameOf = read): string {
  if (typeof part === 'string') return part;
  if (part instanceof Column) return nameOf(part);
  return typeof part === 'function'
    ? render(part(), nameOf)
    : part.map((each) => render(each, nameOf)).join('');
}

/** A line break inside quotes is part of a user's text, and stays as it is. */
export function indented(part: Sql): Sql {
  return () =>
    `  ${render(part).replace(/--[^\n]*|\/\*[^]*?\*\/|'[^']*'|`[^`]*`|\n/g, (piece) => (piece === '\n' ? '\n  ' : piece))}`;
}

/** Nothing, but the views before it keep these. */
export const reading =
  (...terms: Term[]): Sql =>
  () => (render(listOf(terms)), '');

/** As the operand of an operator that binds so tightly. */
export function operand(term: Term, binds: number): Sql {
  return (term.binds ?? Infinity) < binds ? sql`(${term.sql})` : term.sql;
}

export function cast(term: Term, type: FieldType, how = 'CAST'): Term {
  return { sql: sql`${how}(${term.sql} AS ${typeText(type)})`, type };
}

/** `wanted`, or that with a number if it is taken. It is then taken too. */
export function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let n = 2; taken.has(name); n++) name = `${wanted}_${n}`;
  taken.add(name);
  return name;
}

/** Flink takes no line break in a name, and one would end a comment. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]+/gu, ' ');

const WIDTH = 100;

export function comment(text: string): string {
  const words = new RegExp(`\\S.{0,${WIDTH - 4}}(?= |$)|\\S+`, 'gu');
  return Array.from(oneLine(text).match(words) ?? [], (line) => `-- ${line}`).join('\n');
}

/** After a keyword, on its line if they fit there. */
export function clause(keyword: string, items: readonly string[]): string {
  const line = `${keyword} ${items.join(', ')}`;
  return line.length <= WIDTH - 20 ? line : `${keyword}\n${items.map((item) => `  ${item}`).join(',\n')}`;
}
