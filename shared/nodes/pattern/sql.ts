import { renamed } from '../../codegen/sql/expressions';
import { orderBy, partitionBy, sortTerms } from '../../codegen/sql/ranks';
import { keyFields, operandAt, structOf, valueOf, type Relation } from '../../codegen/sql/relation';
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
import { callsIn } from '../../expression/sql/navigation';
import { parseSql } from '../../expression/sql/parser';
import { patternText, rowPatternOf } from '../../expression/sql/row-pattern';
import type { NameSyntax } from '../../expression/sql/syntax';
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

/** A pattern's input, with the time that it goes by, and any column of processing time. */
interface Input extends Relation {
  clock: Term;
  now?: Term;
}

function onColumns(text: string, steps: readonly string[], { record, now }: Input): Sql {
  const place = ({ path }: NameSyntax): Sql => {
    const step = path.length > 1 && steps.includes(path[0]!) ? path[0]! : undefined;
    const field = path.slice(step === undefined ? 0 : 1).join('.');
    return [step === undefined ? '' : `${sqlName(step)}.`, valueOf(operandAt(record, field)).sql];
  };
  return renamed(text, place, now?.sql);
}

function typeOfMeasure(measure: Sql, steps: readonly string[]): FieldType {
  const types = new Map<string, FieldType>();
  const text = render(measure, ({ name, type }) => (types.set(name, type), sqlName(name)));
  return matchExpressionOf(text, steps, { ...PLAIN, types }).expression.type ?? { kind: 'STRING' };
}

/** In a pattern, Flink reads processing time only from a column. */
function inputOf(script: ScriptWriter, node: PatternNode): Input {
  const { time, define, measures } = node.settings;
  const given = prepared(script, node, script.inputsOf(node)[0]!, { needsColumns: true });
  const texts = [...define.map(({ where }) => where), ...measures.map(({ expression }) => expression)];
  const readsClock =
    time === 'processing' ||
    texts.some((text) => callsIn(parseSql(text)).some(({ name }) => name === 'PROCTIME'));
  const [input, now] = readsClock ? clocked(script, node, given, 'processing') : [given];
  return { ...input, now, clock: time === 'event' ? attributeOf(node, input) : now! };
}

export function writePattern(script: ScriptWriter, node: PatternNode): void {
  const { pattern, define, measures, within, afterMatch, thenBy } = node.settings;
  const input = inputOf(script, node);
  const parsed = rowPatternOf(pattern);
  const steps = parsed.map(({ name }) => name);
  const { key = [], clock } = input;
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
    ...keyFields(node, key),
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
