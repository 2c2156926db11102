import { formatDuration } from '../../base/duration';
import { TIME_ZONE } from '../../schema/flink-options';
import {
  columnTerm,
  distinctNames,
  WINDOW_PARTS,
  type Length,
  type NamedTerm,
  type RelationOf,
  type Term,
  type Windows,
} from '../resolve/relation';
import { intervalText } from '../../expression/sql/lengths';
import type { Lever, Levers } from './drawing';
import { extended, keyedBy, textOf, timedBy, type Flow, type Place } from './flow';

const KINDS = { TUMBLE: 'tumbling', HOP: 'hopping', CUMULATE: 'cumulating', SESSION: 'session' };

/** A TIMESTAMP is a wall clock already. */
function zoneOf({ time }: Windows, zone: string): string | undefined {
  return time.type.kind === 'TIMESTAMP_LTZ' ? zone : undefined;
}

function shapeOf(windows: Windows, zone: string): Record<string, unknown> {
  const lengths = Object.entries(windows.lengths).map(([name, { value }]) => [name, formatDuration(value)]);
  return {
    kind: KINDS[windows.name],
    ...(Object.fromEntries(lengths) as object),
    timeZone: zoneOf(windows, zone),
  };
}

export function lengthLever({ at }: Length): Lever {
  return (value: number) => at.map(({ from, to }) => ({ from, to, text: intervalText(value) }));
}

function leversOf({ lengths }: Windows, within = 'window.'): Levers {
  const zone: Lever = (name: string | undefined, text) => text.setting(TIME_ZONE, name);
  const own = Object.entries(lengths).map(([name, length]) => [within + name, lengthLever(length)] as const);
  return { ...Object.fromEntries(own), [`${within}timeZone`]: zone };
}

export function timeSetting({ time }: Windows['time']): 'processing' | undefined {
  return time === 'processing' ? time : undefined;
}

export function aggregatesOf(calls: readonly Term[], names: readonly string[], flow: Flow): object[] {
  return calls.map((call, index) => ({ fn: 'sql', expression: textOf(call, flow), as: names[index] }));
}

/** A window function whose rows are not aggregated at once. */
export function planWindows(place: Place, relation: RelationOf<'windows'>, input: Flow, zone: string): Flow {
  const { windows, time, partition, columns } = relation;
  const sketch = { label: `${place.owner} ${windows.name}`, at: [windows.at] };
  let flow = timedBy(place, input, time);
  let node: string;
  if (windows.name === 'SESSION') {
    const keys = partition.map((column) => ({ ...columnTerm(columns, column), name: columns[column]!.name }));
    [flow] = keyedBy(place, flow, keys, 'PARTITION BY');
    const settings = {
      gap: formatDuration(windows.lengths.gap!.value),
      timeZone: zoneOf(windows, zone),
      time: timeSetting(windows.time),
    };
    node = place.drawing.add(
      { ...sketch, type: 'assignSessions', settings, levers: leversOf(windows, '') },
      flow.node,
    );
  } else {
    const settings = { window: shapeOf(windows, zone), time: timeSetting(windows.time) };
    node = place.drawing.add(
      { ...sketch, type: 'assignWindows', settings, levers: leversOf(windows) },
      flow.node,
    );
  }
  return { ...extended(flow, node, columns, WINDOW_PARTS), clock: [columns.length - 1], plain: input.plain };
}

/**
 * `assigned` says that the records have their windows already, and lie at their last millisecond.
 * Where windows overlap, that millisecond and the start tell one from another.
 */
export function planAggregate(
  place: Place,
  relation: RelationOf<'aggregate'>,
  input: Flow,
  zone: string,
  assigned: boolean,
): Flow {
  const { windows, keys, calls, columns } = relation;
  const byEnd = assigned && windows.name !== 'TUMBLE';
  // After a window join, each side has a start of its own.
  const starts = input.columns.flatMap(({ window }, index) => (window?.part === 'window_start' ? index : []));
  const start = starts.find((index) => input.columns[index]!.window!.of === windows) ?? starts[0]!;
  const opens: NamedTerm[] = byEnd
    ? [{ pieces: [start], type: input.columns[start]!.type, name: 'opens' }]
    : [];
  // A key must not have the name of one of the window's own fields.
  const safe = keys.map((key): NamedTerm =>
    WINDOW_PARTS.some((part) => part === key.name)
      ? { ...key, column: undefined, name: `${key.name}_key` }
      : key,
  );
  const [keyed, paths] = keyedBy(place, input, [...safe, ...opens], 'GROUP BY');
  const own = [...paths.map((path) => path.join('.')), ...WINDOW_PARTS];
  const names = distinctNames(
    columns.slice(columns.length - calls.length).map(({ name }) => name),
    own,
  );
  const settings = {
    dialect: 'sql',
    window: byEnd
      ? { kind: 'tumbling', size: '1ms', timeZone: zoneOf(windows, zone) }
      : shapeOf(windows, zone),
    time: timeSetting(windows.time),
    aggregates: aggregatesOf(calls, names, keyed),
  };
  const label = `${place.owner} ${byEnd ? 'WINDOW END' : windows.name}`;
  const sketch = {
    type: 'window',
    label,
    settings,
    at: [assigned ? place.at : windows.at],
    levers: byEnd ? {} : leversOf(windows),
  };
  const bounds = WINDOW_PARTS.map((part, index) => (index === 0 && byEnd ? paths.at(-1)! : [part]));
  return {
    node: place.drawing.add(sketch, keyed.node),
    columns,
    fields: [...paths.slice(0, keys.length), ...bounds, ...names.map((name) => [name])],
    names: [...own, ...names],
    clock: [keys.length + 2],
    plain: true,
  };
}
