import type { TextRange } from '../base/problem';
import { partsOf, type Syntax } from '../expression/sql/syntax';
import { isName, tokenize } from '../expression/sql/tokens';
import { sqlName, sqlText } from '../expression/sql/words';
import type { Plan } from './plan';
import { planScript } from './read';
import { optionIn, type Table } from './resolve/table';
import type { TextEdit } from './rewriter';

// Edits to a script that no setting of a node stands for.

function planOf(script: string, source: string): Plan & { table: Table } {
  const plan = planScript(script).plan!;
  return { ...plan, table: plan.tables.find(({ node }) => node === source)!.definition };
}

/**
 * With other names for some columns of a source's table, there and in the queries. Where a query means another
 * table's column by that name, the queries stay, and the table gets the old name as a computed column.
 */
export function withColumnsRenamed(
  script: string,
  source: string,
  names: ReadonlyMap<string, string>,
): string {
  const { table, queries, rewriter } = planOf(script, source);
  const within = (range: TextRange): TextEdit[] =>
    tokenize(script, range).flatMap((token, index, all) => {
      const name = isName(token) && all[index + 1]?.key !== '(' ? names.get(token.text) : undefined;
      return name === undefined ? [] : { ...token, text: sqlName(name) };
    });
  const keys = optionIn(table.syntax.options, 'key.fields')?.value;
  const inKeys = keys
    ? [{ ...keys, text: sqlText(keys.text.replace(/[^;\s]+/g, (key) => names.get(key) ?? key)) }]
    : [];
  const inTable = [...within(table.at), ...inKeys];
  const everywhere = rewriter.applied([...inTable, ...queries.flatMap(within)]) ?? script;
  if (planScript(everywhere).plan) return everywhere;
  const aliases = table.syntax.columns.flatMap(({ name: { text }, to }) =>
    names.has(text) ? { from: to, to, text: `, ${sqlName(text)} AS ${sqlName(names.get(text)!)}` } : [],
  );
  return rewriter.applied([...inTable, ...aliases]) ?? script;
}

/** With a table's row time taking seconds where it took milliseconds, and the reverse. */
export function withOtherEpochUnit(script: string, source: string): string {
  const { table, rewriter } = planOf(script, source);
  const editsIn = (syntax: Syntax): TextEdit[] => {
    const unit =
      syntax.kind === 'call' && syntax.name === 'TO_TIMESTAMP_LTZ' ? syntax.operands[1] : undefined;
    if (unit?.kind !== 'literal' || unit.form !== 'NUMBER') return partsOf(syntax).flatMap(editsIn);
    return [{ ...unit, text: unit.text === '0' ? '3' : '0' }];
  };
  const { computed } = table.syntax.columns.find(({ name }) => name.text === table.watermark?.column) ?? {};
  return rewriter.applied(computed ? editsIn(computed) : [])!;
}
