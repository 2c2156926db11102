import { renamed } from '../../codegen/sql/expressions';
import { orderBy, partitionBy, sortTerms } from '../../codegen/sql/ranks';
import { extended, structOf, termAt, type Relation } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import {
  Column,
  freeName,
  joined,
  lines,
  oneLine,
  render,
  sql,
  type Sql,
  type Term,
} from '../../codegen/sql/text';
import { attributeOf, clocked, prepared } from '../../codegen/sql/time';
import { intervalText } from '../../expression/sql/lengths';
import { patternText, rowPatternOf } from '../../expression/sql/row-pattern';
import { sqlName } from '../../expression/sql/words';
import type { FieldType } from '../../schema/field-type';
import { PLAIN } from '../../schema/stream';
import { matchExpressionOf } from './expressions';
import type { PatternNode } from './type';

const SKIPS = {
  nextRow: 'TO NEXT ROW',
  pastLastRow: 'PAST LAST ROW',
  toFirst: 'TO FIRST',
  toLast: 'TO LAST',
};

const CLOCK = /\bPROCTIME\s*\(\s*\)/gi;
const NOW = 'processing time';

function onColumns(text: string, steps: readonly string[], { record }: Relation): Sql {
  return renamed(text.replace(CLOCK, sqlName(NOW)), ({ path }) => {
    const step = path.length > 1 && steps.includes(path[0]!) ? path[0]! : undefined;
    const { sql: column } = termAt(record, path.slice(step === undefined ? 0 : 1).join('.'));
    return column === 'NULL' ? undefined : [step === undefined ? '' : `${sqlName(step)}.`, column];
  });
}

function typeOfMeasure(measure: Sql, steps: readonly string[]): FieldType {
  const types = new Map<string, FieldType>();
  const text = render(measure, ({ name, type }) => (types.set(name, type), sqlName(name)));
  return matchExpressionOf(text, steps, { ...PLAIN, types }).expression.type ?? { kind: 'STRING' };
}

/** With the time that it goes by. In a pattern, Flink reads processing time only from a column. */
function inputOf(script: ScriptWriter, node: PatternNode): [Relation, Term] {
  const { time, define, measures } = node.settings;
  const given = prepared(script, node, script.inputsOf(node)[0]!, { needsColumns: true });
  const texts = [...define.map(({ where }) => where), ...measures.map(({ expression }) => expression)];
  if (time === 'event' && texts.every((text) => text.search(CLOCK) < 0)) return clocked(script, node, given);
  const [input, clock] = clocked(script, node, given, 'processing');
  return [
    { ...input, ...extended(input, [[NOW, clock]]) },
    time === 'event' ? attributeOf(node, input) : clock,
  ];
}

export function writePattern(script: ScriptWriter, node: PatternNode): void {
  const { pattern, define, measures, within, afterMatch, thenBy } = node.settings;
  const [input, clock] = inputOf(script, node);
  const parsed = rowPatternOf(pattern);
  const steps = parsed.map(({ name }) => name);
  const { key = [] } = input;
  script.outOfViews.add(node);
  const names = new Set(key.map(({ name }) => name!));
  const measured = measures.map(({ as, expression }) => {
    const value = onColumns(expression, steps, input);
    const attribute = /^\s*MATCH_ROWTIME\s*\(/i.test(expression) ? 'plain' : undefined;
    const type = typeOfMeasure(value, steps);
    return { as, value, column: new Column(freeName(oneLine(as), names), type, attribute) };
  });
  const own = measured.find(({ column }) => column.attribute);
  const time =
    own?.column ?? new Column(freeName('event_time', names), clock.type, clock.attribute && 'plain');
  // Flink gives the values of PARTITION BY in the table's order, whatever the order of their names.
  const order = [...input.names];
  const partition = key.toSorted((a, b) => order.indexOf(a.name!) - order.indexOf(b.name!));
  const listed = (keyword: string, items: readonly Sql[]): Sql | false =>
    items.length > 0 && sql`  ${keyword}\n    ${joined(items, ',\n    ')}`;
  const record = structOf([
    ...(node.key ?? []).map((name, at) => [name, key[at]!] as const),
    ...measured.map(({ as, column }) => [as, column] as const),
  ]);
  const conditions = define.map(
    ({ step, where }) => sql`${sqlName(step)} AS ${onColumns(where, steps, input)}`,
  );
  script.view(node, { record, time: clock.attribute && time }, (select) =>
    lines(
      select(),
      `FROM ${input.from}`,
      'MATCH_RECOGNIZE (',
      sql`  ${partitionBy(partition)}${orderBy([{ term: clock, way: '' }, ...sortTerms(input, thenBy)])}`,
      () =>
        listed('MEASURES', [
          ...measured.map(({ value, column }) => sql`${value} AS ${sqlName(column.name)}`),
          ...(!own && time.isRead ? [sql`MATCH_ROWTIME(${clock.sql}) AS ${time}`] : []),
        ]) || '',
      `  AFTER MATCH SKIP ${SKIPS[afterMatch.kind]}${'step' in afterMatch ? ` ${sqlName(afterMatch.step)}` : ''}`,
      `  PATTERN (${patternText(parsed)})${within === undefined ? '' : ` WITHIN ${intervalText(within)}`}`,
      listed('DEFINE', conditions.length > 0 ? conditions : [`${sqlName(steps[0]!)} AS TRUE`]),
      ')',
    ),
  );
}
