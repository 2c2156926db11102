import type { ExpressionParser } from '../../expression/sql/parser';
import { refusalAt } from '../../expression/sql/syntax';
import type { Tokens } from '../../expression/sql/tokens';
import { parseType } from '../../expression/sql/type-parser';
import { parseColumnNames, parseOptions, parsePath } from './names';
import type { ColumnSyntax, TableSyntax, Word } from './syntax';

const LIKE_RULES = ['INCLUDING', 'EXCLUDING', 'OVERWRITING'];
const LIKE_PARTS = 'ALL CONSTRAINTS DISTRIBUTION GENERATED METADATA OPTIONS PARTITIONS WATERMARKS'.split(' ');

/** Reads a primary key if one comes next: that of the `column` just read, or one that lists its own. */
function takeKey(tokens: Tokens, table: TableSyntax, column?: Word): boolean {
  const first = tokens.peek();
  if (tokens.take('CONSTRAINT')) tokens.name('the name of the constraint');
  else if (!tokens.sees('PRIMARY')) return false;
  tokens.expect('PRIMARY', 'KEY');
  const key = column ? [column] : parseColumnNames(tokens);
  if (!tokens.take('NOT', 'ENFORCED'))
    throw refusalAt(tokens.since(first), 'Flink does not check keys. Write NOT ENFORCED after this.');
  if (table.key)
    throw refusalAt(tokens.since(first), 'A table has one primary key. List all its columns there.');
  table.key = key;
  return true;
}

function parseColumn(parser: ExpressionParser, table: TableSyntax): ColumnSyntax {
  const { tokens } = parser;
  const name = tokens.name('the name of a column');
  const column: Omit<ColumnSyntax, 'from' | 'to'> = { name, notNull: false };
  if (tokens.take('AS')) column.computed = parser.expression();
  else {
    column.type = parseType(tokens);
    column.notNull = !tokens.take('NULL') && tokens.take('NOT', 'NULL');
    if (tokens.take('METADATA')) {
      const key = tokens.take('FROM') ? tokens.text('the name of the metadata').text : name.text;
      column.metadata = { key, virtual: tokens.take('VIRTUAL') };
    } else takeKey(tokens, table, name);
  }
  if (tokens.take('COMMENT')) tokens.text('a comment');
  return { ...column, ...tokens.since(name) };
}

function parseElement(parser: ExpressionParser, table: TableSyntax): void {
  const { tokens } = parser;
  const first = tokens.peek();
  if (tokens.take('WATERMARK', 'FOR')) {
    if (table.watermark) throw refusalAt(first, 'A table has one WATERMARK. Remove this one.');
    const column = tokens.name('the name of a column');
    tokens.expect('AS');
    table.watermark = { column, value: parser.expression(), ...tokens.since(first) };
  } else if (!takeKey(tokens, table)) table.columns.push(parseColumn(parser, table));
  if (!tokens.sees(',') && !tokens.sees(')')) throw tokens.unexpected('a comma or ")"');
}

function parseLike(tokens: Tokens): TableSyntax['like'] {
  const name = parsePath(tokens, 'the name of a table');
  const rules = new Map<string, string>();
  if (tokens.take('(')) {
    do {
      const rule = tokens.expectAny(...LIKE_RULES);
      rules.set(tokens.expectAny(...LIKE_PARTS), rule);
    } while (!tokens.take(')'));
  }
  return { name, rules };
}

/** What follows the name in CREATE TABLE. How its files or buckets are laid out changes no row. */
export function parseTable(parser: ExpressionParser): TableSyntax {
  const { tokens } = parser;
  const table: TableSyntax = { columns: [], options: [] };
  if (tokens.sees('(')) tokens.inBrackets(() => tokens.list(() => parseElement(parser, table)));
  if (tokens.take('COMMENT')) tokens.text('a comment');
  if (tokens.take('DISTRIBUTED')) {
    if (tokens.take('BY')) {
      tokens.takeAny('HASH', 'RANGE');
      parseColumnNames(tokens);
    }
    if (tokens.take('INTO')) {
      tokens.integer('a number of buckets');
      tokens.expect('BUCKETS');
    }
  }
  if (tokens.take('PARTITIONED', 'BY')) parseColumnNames(tokens);
  if (tokens.take('WITH')) table.options = parseOptions(tokens);
  if (tokens.take('LIKE')) table.like = parseLike(tokens);
  return table;
}
