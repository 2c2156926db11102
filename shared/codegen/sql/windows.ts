import { intervalText } from '../../expression/sql/lengths';
import { TIMESTAMP } from '../../expression/sql/types';
import { TIME_ZONE } from '../../schema/flink-options';
import type { GraphNode } from '../../schema/graph';
import { WINDOW_COLUMNS, zoneOf, type BoundedShape } from '../../schema/window-shape';
import { extended, structOf, valueOf, type Relation } from './relation';
import type { ScriptWriter } from './script-writer';
import { Column, joined, lines, listOf, sql, type Sql, type Term } from './text';
import { clocked, prepared, zoneText } from './time';

const FUNCTIONS = { tumbling: 'TUMBLE', hopping: 'HOP', cumulating: 'CUMULATE', session: 'SESSION' };

/** In the order that SQL takes them. */
export function lengthsOf(shape: BoundedShape): string[] {
  if (shape.kind === 'session') return [intervalText(shape.gap)];
  const stride = shape.kind === 'hopping' ? [shape.slide] : shape.kind === 'cumulating' ? [shape.step] : [];
  const offset = shape.offset % (shape.kind === 'tumbling' ? shape.size : Infinity);
  return [...stride, shape.size, ...(offset === 0 ? [] : [offset])].map(intervalText);
}

/** The input of a node that makes windows, and its time column. Windows over instants follow the job's time zone. */
export function windowInput(
  script: ScriptWriter,
  node: GraphNode,
  shape: BoundedShape,
  given: Relation,
): [Relation, Term] {
  const [input, time] = clocked(script, node, given);
  if (time.type.kind === 'TIMESTAMP_LTZ')
    script.settings.require(node, TIME_ZONE, zoneText(zoneOf(shape)), 'time zone');
  return [input, time];
}

export interface Windowed {
  input: Relation;
  /** The call of the table function. */
  from: Sql;
  start: Term;
  end: Term;
  time: Column;
}

/** A window table function over a node's input. */
export function windowed(
  script: ScriptWriter,
  node: GraphNode,
  shape: BoundedShape,
  given: Relation,
): Windowed {
  const needs = { needsColumns: shape.kind === 'session', avoid: WINDOW_COLUMNS };
  const [input, clock] = windowInput(script, node, shape, prepared(script, node, given, needs));
  const partition = shape.kind === 'session' && input.key ? sql` PARTITION BY ${listOf(input.key)}` : '';
  const operands = [sql`TABLE ${input.from}${partition}`, sql`DESCRIPTOR(${clock.sql})`, ...lengthsOf(shape)];
  return {
    input,
    from: sql`TABLE(${FUNCTIONS[shape.kind]}(${joined(operands, ', ')}))`,
    start: new Column('window_start', TIMESTAMP),
    end: new Column('window_end', TIMESTAMP),
    time: new Column('window_time', clock.type, clock.attribute && 'plain'),
  };
}

/** A node that gives each row its windows. */
export function writeAssigning(script: ScriptWriter, node: GraphNode, shape: BoundedShape): void {
  const given = script.inputsOf(node)[0]!;
  // In a view, Flink 2.2 takes only one column after PARTITION BY.
  const isComposite = shape.kind === 'session' && given.key !== undefined && given.key.length > 1;
  const key = isComposite
    ? [valueOf(structOf(given.key!.map((term, at) => [`key_${at + 1}`, term])))]
    : given.key;
  const { input, from, start, end, time } = windowed(script, node, shape, { ...given, key });
  const added = [start, end, time].map((term) => [term.name!, term] as const);
  script.view(node, { ...extended(input, added), time, window: { start, end, assigned: shape } }, (select) =>
    lines(select(), sql`FROM ${from}`),
  );
}
