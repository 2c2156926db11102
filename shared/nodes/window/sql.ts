import { onlyInJava } from '../../codegen/refusals';
import { aggregateFields } from '../../codegen/sql/aggregates';
import { keyFields, structOf, type Relation } from '../../codegen/sql/relation';
import type { ScriptWriter } from '../../codegen/sql/script-writer';
import { cast, Column, joined, lines, sql, type Sql, type Term } from '../../codegen/sql/text';
import { lengthsOf, windowed, windowInput } from '../../codegen/sql/windows';
import { TIMESTAMP } from '../../expression/sql/types';
import { INSTANT } from '../../schema/field-type';
import { AGGREGATE_PHASES } from '../../schema/flink-options';
import { sourcesOf } from '../../schema/graph';
import { isBounded, zoneOf, type BoundedShape } from '../../schema/window-shape';
import { sourceSubtasksAt } from '../../trace/lane-layout';
import { boundFields, keptFor } from './settings';
import type { WindowNode } from './type';

/** One of SQL's ways to group by a window. */
interface Grouping {
  input: Relation;
  from: Sql;
  by: Sql;
  start: Term;
  end: Term;
  time: Term;
}

/** The time is grouped by only if a later step goes by it. */
function byBounds({ start, end, time }: Pick<Grouping, 'start' | 'end' | 'time'>): Sql {
  return () => joined([start.sql, end.sql, time instanceof Column && time.isRead && time], ', ');
}

/** The older GROUP BY form, for what the table functions refuse. */
function groupWindow(script: ScriptWriter, node: WindowNode, shape: BoundedShape, given: Relation): Grouping {
  const [input, clock] = windowInput(script, node, shape, given);
  const name = shape.kind === 'session' ? 'SESSION' : 'HOP';
  const call = (part: string): Sql => sql`${name}${part}(${joined([clock.sql, ...lengthsOf(shape)], ', ')})`;
  const bound = (part: string, column: string): Term => ({ sql: call(part), type: TIMESTAMP, name: column });
  const time = bound(clock.attribute ? '_ROWTIME' : '_PROCTIME', 'window_time');
  return {
    input,
    from: input.from,
    by: call(''),
    start: bound('_START', 'window_start'),
    end: bound('_END', 'window_end'),
    time: { ...time, type: clock.type, attribute: clock.attribute && 'plain' },
  };
}

function groupingOf(script: ScriptWriter, node: WindowNode, shape: BoundedShape): Grouping {
  const input = script.inputsOf(node)[0]!;
  const { window, time, key = [] } = input;
  // Rows that lie at the last millisecond of their windows are grouped by those.
  const isOwn =
    shape.kind === 'tumbling' &&
    (shape.size === 1 || JSON.stringify(shape) === JSON.stringify(window?.assigned));
  if (window && time && isOwn)
    return { input, from: input.from, ...window, time, by: byBounds({ ...window, time }) };
  // In a view, Flink 2.2 takes only one column after PARTITION BY.
  const isOlder =
    shape.kind === 'session' ? key.length > 1 : shape.kind === 'hopping' && shape.size % shape.slide !== 0;
  if (isOlder && shape.kind === 'hopping' && shape.offset !== 0)
    throw onlyInJava(node, 'An offset for hopping windows whose size is no multiple of their slide', [
      'window',
      'offset',
    ]);
  if (isOlder) return groupWindow(script, node, shape, input);
  const made = windowed(script, node, shape, input);
  return { ...made, by: byBounds(made) };
}

export function writeWindowView(script: ScriptWriter, node: WindowNode): void {
  const { window: shape, early, dialect } = node.settings;
  if (keptFor(node.settings) > 0) throw onlyInJava(node, 'Allowed lateness', ['allowedLateness']);
  if (early) throw onlyInJava(node, 'An early pane', ['early']);
  if (!isBounded(shape)) throw onlyInJava(node, `A ${shape.kind} window`, ['window', 'kind']);
  // With two phases, Flink's first can lose the rows that one of several subtasks holds.
  if (sourcesOf(node).some((source) => sourceSubtasksAt(source) > 1))
    script.settings.prefer(AGGREGATE_PHASES, 'ONE_PHASE');
  const { input, from, by, start, end, time } = groupingOf(script, node, shape);
  const { key = [] } = input;
  // SQL's bounds are wall clocks.
  const isZoned = dialect !== 'sql' && zoneOf(shape) !== undefined;
  const bounds = [...[start, end].map((bound) => (isZoned ? cast(bound, INSTANT) : bound)), time];
  const record = structOf([
    ...keyFields(node, key),
    ...boundFields(node.settings).map(({ name }, at) => [name, bounds[at]!] as const),
    ...aggregateFields(script, node, input, 'window'),
  ]);
  script.view(node, { record, time, window: { start, end } }, (select) =>
    lines(select(), sql`FROM ${from}`, sql`GROUP BY ${joined([...key.map((term) => term.sql), by], ', ')}`),
  );
}
