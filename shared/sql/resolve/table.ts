import type { TextRange } from '../../base/problem';
import { ownLimit, refusalAt } from '../../expression/sql/syntax';
import { typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import { isTimestamp } from '../../schema/field-type';
import type { ColumnSyntax, Option, TableSyntax, WatermarkSyntax, Word } from '../parse/syntax';
import type { Column, Term } from './relation';
import { FromScope } from './scope';
import type { Terms } from './terms';
import { shiftedName } from './times';

export interface TableColumn extends Column, Pick<ColumnSyntax, 'notNull' | 'metadata'> {
  /** It reads the table's other columns. */
  computed?: Term;
}

export interface Table {
  name: string;
  at: TextRange;
  /** With what LIKE took over. */
  syntax: TableSyntax;
  columns: TableColumn[];
  /** `delay` is undefined if it is not the column less a fixed interval. */
  watermark?: { column: string; delay?: number; syntax: WatermarkSyntax };
}

/** A later option overrides an earlier one, as a hint does a table's. */
export function optionIn(options: readonly Option[], ...keys: string[]): Option | undefined {
  return options.findLast(({ key }) => keys.includes(key));
}

export function refuseRepeats(names: readonly Word[], within: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name.text)) throw refusalAt(name, `${within} has a column ${sqlName(name.text)} already.`);
    seen.add(name.text);
  }
}

/** Nodes name a field within a ROW by a dotted path. */
export function refuseDottedTwins(columns: readonly Column[], at: TextRange): void {
  const rows = columns.filter(({ type }) => type.kind === 'ROW');
  const twin = columns.find(({ name }) => rows.some((row) => name.startsWith(`${row.name}.`)));
  if (twin)
    throw ownLimit(
      at,
      `a column ${sqlName(twin.name)} beside a ROW whose name it starts with`,
      'Rename one.',
    );
}

/** A table with the parts that its LIKE takes from another. */
export function withLikeness(own: TableSyntax, base: TableSyntax): TableSyntax {
  const { rules, name } = own.like!;
  const rule = (part: string): string =>
    rules.get(part) ?? rules.get('ALL') ?? (part === 'OPTIONS' ? 'OVERWRITING' : 'INCLUDING');
  function merged<Part>(
    part: string,
    [theirs, ours]: readonly Part[][],
    nameOf: (each: Part) => string,
  ): Part[] {
    if (rule(part) === 'EXCLUDING') return [];
    const clash = theirs!.find((each) => ours!.some((other) => nameOf(other) === nameOf(each)));
    if (clash && rule(part) === 'INCLUDING')
      throw refusalAt(
        name,
        `Both tables have ${nameOf(clash)}. Add (EXCLUDING ${part}) or (OVERWRITING ${part}).`,
      );
    return theirs!;
  }
  const columnsOf = (part: string, test: (column: ColumnSyntax) => unknown): ColumnSyntax[] =>
    merged(
      part,
      [base.columns.filter(test), own.columns.filter(test)],
      (each) => `a column ${each.name.text}`,
    );
  const derived = [
    ...columnsOf('GENERATED', ({ computed }) => computed),
    ...columnsOf('METADATA', ({ metadata }) => metadata),
  ];
  const kept = base.columns.filter(
    (column) => derived.includes(column) || !(column.computed ?? column.metadata),
  );
  const inherited = kept.map(
    (column) =>
      (derived.includes(column) && own.columns.find((each) => each.name.text === column.name.text)) || column,
  );
  const watermarks = [base, own].map(({ watermark }) => (watermark ? [watermark] : []));
  const [watermark] = merged('WATERMARKS', watermarks, () => 'a WATERMARK');
  const options = merged('OPTIONS', [base.options, own.options], ({ key }) => `the option '${key}'`);
  return {
    columns: [...inherited, ...own.columns.filter((column) => !inherited.includes(column))],
    watermark: own.watermark ?? watermark,
    key: own.key ?? (rule('CONSTRAINTS') === 'EXCLUDING' ? undefined : base.key),
    options: [...options, ...own.options],
    like: own.like,
  };
}

function columnsOf({ columns }: TableSyntax, terms: Terms): TableColumn[] {
  const declared = columns.map(({ name, type }) => ({ name: name.text, type: type! }));
  // A computed column cannot read another.
  const stored = columns.flatMap(({ computed }, index) => (computed ? [] : index));
  const scope = new FromScope(declared, [], stored);
  return columns.map(({ computed: syntax, notNull, metadata }, index) => {
    if (!syntax) return { ...declared[index]!, notNull, metadata };
    const computed = terms.of(syntax, scope);
    const time = syntax.kind === 'call' && syntax.name === 'PROCTIME' ? 'processing' : undefined;
    return { name: declared[index]!.name, type: computed.type, notNull, computed, time };
  });
}

function namedColumn(columns: readonly TableColumn[], { text, from, to }: Word): TableColumn {
  return columns[FromScope.of(columns).column({ kind: 'name', path: [text], from, to }).column]!;
}

function watermarkOf(syntax: WatermarkSyntax, columns: TableColumn[], terms: Terms): Table['watermark'] {
  const column = namedColumn(columns, syntax.column);
  const { type, name } = column;
  if (column.time) throw refusalAt(syntax.column, 'Processing time needs no WATERMARK. Remove this one.');
  if (!isTimestamp(type) || !('precision' in type) || type.precision > 3) {
    const cure = isTimestamp(type)
      ? `Declare it as ${type.kind}(3).`
      : `Add a column such as row_time AS ${type.kind === 'STRING' ? `TO_TIMESTAMP(${sqlName(name)})` : `TO_TIMESTAMP_LTZ(${sqlName(name)}, 3)`}, and make the WATERMARK FOR that.`;
    const cause = `A WATERMARK needs a timestamp no finer than milliseconds, but ${sqlName(name)} is ${typeText(type)}.`;
    throw refusalAt(syntax.column, `${cause} ${cure}`);
  }
  column.time = 'event';
  const { value } = syntax;
  if (value.kind === 'call' && value.name === 'SOURCE_WATERMARK') return { column: name, syntax };
  if (!isTimestamp(terms.of(value, FromScope.of(columns)).type))
    throw refusalAt(value, `A watermark is a timestamp, such as ${sqlName(name)} - INTERVAL '5' SECOND.`);
  const shifted = shiftedName(value);
  const isPlain = shifted?.name.path.join('.') === name && shifted.shift <= 0;
  return { column: name, delay: isPlain ? 0 - shifted.shift : undefined, syntax };
}

export function resolveTable(name: string, at: TextRange, syntax: TableSyntax, terms: Terms): Table {
  if (syntax.columns.length === 0)
    throw ownLimit(at, 'a table whose columns come from a catalog or a schema registry', 'Declare them.');
  refuseRepeats(
    syntax.columns.map((column) => column.name),
    name,
  );
  const keys = syntax.columns.map(({ metadata }) => metadata?.key);
  const twice = syntax.columns.find(
    (_, index) => keys[index] !== undefined && keys.indexOf(keys[index]) < index,
  );
  if (twice) throw refusalAt(twice, 'Another column has this METADATA already. Compute this one from that.');
  const columns = columnsOf(syntax, terms);
  refuseDottedTwins(columns, at);
  for (const word of syntax.key ?? []) {
    const column = namedColumn(columns, word);
    if (column.computed ?? column.metadata)
      throw refusalAt(
        word,
        'A primary key takes only columns that are stored, not computed or METADATA ones.',
      );
    column.notNull = true;
  }
  return {
    name,
    at,
    syntax,
    columns,
    watermark: syntax.watermark && watermarkOf(syntax.watermark, columns, terms),
  };
}
