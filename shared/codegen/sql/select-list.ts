import { sqlName } from '../../expression/sql/words';
import { mapped, typeOf, type Relation, type Shape } from './relation';
import { cast, clause, Column, freeName, oneLine, render, type Sql, type Term } from './text';

/** Writes a SELECT list. For a UNION, `pick` gives one input's term for each. */
export type Select = (pick?: (term: Term) => Term) => Sql;

export interface Selecting {
  /** Names that no column may have. */
  avoid?: readonly string[];
  /** Whether it has each of the record's fields, read later or not. */
  isWhole?: boolean;
}

/** A dot in a column's name would read as a path. */
const columnName = (field: string): string =>
  oneLine(field.replace(/^(?:(?:left|right)\.)+/, '')).replaceAll('.', '_');

/** An item of a SELECT list. */
export function selected(term: Term, column: Pick<Column, 'name' | 'type'>): string {
  const text = render((term.type.kind === 'NULL' ? cast(term, column.type) : term).sql);
  const name = sqlName(column.name);
  const isNamed = text === name || (term.name !== undefined && text.endsWith(`.${name}`));
  return isNamed ? text : `${text} AS ${name}`;
}

/** Gives each term a column. The list has those that are computed here, or read later. */
export function selectList(
  shape: Shape,
  { avoid = [], isWhole = false }: Selecting,
): { selects: Omit<Relation, 'from'>; select: Select } {
  const taken = new Set(avoid);
  const lastNames: string[] = [];
  mapped(shape, (term, path) => (lastNames.push(path.at(-1)!), term));
  const items: { term: Term; column: Column; isShown: boolean }[] = [];
  const own = mapped(shape, (term, path, isField) => {
    const last = path.at(-1)!;
    const wanted = lastNames.indexOf(last) === lastNames.lastIndexOf(last) ? last : path.join('_');
    const column = new Column(freeName(columnName(wanted), taken), typeOf(term), term.attribute);
    items.push({
      term,
      column,
      isShown: isField && path.length === 1 && (isWhole || term.name === undefined),
    });
    return column;
  });
  const select: Select =
    (pick = (term) => term) =>
    () => {
      const needed = items.filter(({ column, isShown }) => isShown || column.isRead);
      const chosen = needed.length > 0 ? needed : items.slice(0, 1);
      return clause(
        'SELECT',
        chosen.map(({ term, column }) => selected(pick(term), column)),
      );
    };
  return { selects: { ...own, names: new Set(items.map(({ column }) => column.name)) }, select };
}
