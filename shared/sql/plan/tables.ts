// The steps whose results change: a GROUP BY with no window, and a rank.

import { isUniqueBy } from '../../schema/stream';
import {
  columnTerm,
  deduplicatedBy,
  distinctNames,
  isProcTime,
  type RankKey,
  type RelationOf,
} from '../resolve/relation';
import { castTo } from '../resolve/terms';
import type { Lever } from './drawing';
import { extended, keyedBy, timedBy, withFieldsFor, type Flow, type Place } from './flow';
import type { JobSettings } from './settings';
import { timeToLiveBy } from './time-to-live';
import { aggregatesOf, timeSetting } from './windows';

export function planGroup(
  place: Place,
  { keys, calls, columns, ttl: hint }: RelationOf<'group'>,
  input: Flow,
  settings: JobSettings,
): Flow {
  const ttl = timeToLiveBy(hint, settings);
  const clause = calls.length > 0 ? 'GROUP BY' : 'DISTINCT';
  const [keyed, paths] = keyedBy(place, input, keys, `${clause} KEY`);
  const own = [...new Set(paths.map((path) => path.join('.')))];
  const names = distinctNames(
    columns.slice(keys.length).map(({ name }) => name),
    own,
  );
  const sketch = {
    type: 'groupBy',
    label: `${place.owner} ${clause}`,
    settings: { aggregates: aggregatesOf(calls, names, keyed), ttl: ttl.value },
    at: [place.at],
    levers: { ttl: ttl.lever },
  };
  return {
    node: place.drawing.add(sketch, keyed.node),
    columns,
    fields: [...paths, ...names.map((name) => [name])],
    names: [...own, ...names],
    clock: [],
    plain: true,
  };
}

/** Only a deduplication reads processing time. To any other rank outside a window it is still NULL. */
function orderOf({ input, order, within }: RelationOf<'rank'>): RankKey[] {
  const isClock = (key: RankKey): boolean =>
    isProcTime(key) || input.columns[key.column ?? -1]?.time === 'processing';
  return order.map((key) =>
    within || !isClock(key)
      ? key
      : { ...key, ...castTo({ pieces: ['NULL'], type: { kind: 'NULL' } }, key.type), column: undefined },
  );
}

/** Moves the bounds that decide the last place now, and any other that would cut the new one short. */
function lastPlaceLever({ ends, n }: RelationOf<'rank'>): Lever {
  return (wanted: number, text) =>
    ends
      .filter((end) => end.n === n || end.n < wanted)
      .map((end) => text.spliced(end.at, end.written(wanted)));
}

export function planRank(
  place: Place,
  relation: RelationOf<'rank'>,
  input: Flow,
  { ttl }: JobSettings,
): Flow {
  const { drawing, owner, at } = place;
  const { partition, within, from, n, columns } = relation;
  const time = deduplicatedBy(relation);
  const which = relation.order[0]?.descending ? 'last' : 'first';
  // A window goes by its end, which is its records' time.
  const keys = partition.filter(({ column }) => !within || !input.columns[column ?? -1]?.window);
  const isTopOne =
    n === 1 && relation.keyword !== 'LIMIT' && !within && !drawing.streamOf(input.node).changesFrom;
  if (time && isTopOne) {
    const { column } = relation.order[0]!;
    const [flow] = keyedBy(
      place,
      column === undefined ? input : timedBy(place, input, column),
      keys,
      'PARTITION BY',
    );
    const settings = { which, time: timeSetting(time), ttl: ttl.value };
    const sketch = {
      type: 'keep',
      label: `${owner} ${which.toUpperCase()} ROW`,
      settings,
      at: [at],
      levers: { ttl: ttl.lever },
    };
    return { ...flow, node: drawing.add(sketch, flow.node), columns };
  }
  const order = orderOf(relation);
  if (order.some((key, index) => key !== relation.order[index] && key.descending)) {
    const message =
      'Flink reads processing time only to keep one row of each key of a stream that does not change. Here it ranks the first to come highest, in spite of DESC, and so does this run. Order by event time.';
    drawing.notes.push({ code: 'rank-by-arrival', severity: 'warning', message, at });
  }
  const isTakenForFinal = isTopOne && (order.length > 1 || which === 'first');
  const [ordered, paths] = withFieldsFor(place, input, order, 'ORDER BY');
  const [flow] = keyedBy(place, ordered, keys, 'PARTITION BY');
  const names = distinctNames(
    columns.slice(input.columns.length).map(({ name }) => name),
    flow.names,
  );
  const settings = {
    orderBy: order.map(({ descending, nullsFirst }, index) => ({
      field: paths[index]!.join('.'),
      descending: descending || undefined,
      nullsFirst,
    })),
    n,
    from: from > 1 ? from : undefined,
    rankAs: names[0],
    ties: within && time && which === 'last' ? which : undefined,
    ttl: within ? undefined : ttl.value,
    retracts: isTakenForFinal ? false : undefined,
  };
  const sketch = {
    type: within ? 'windowTopN' : 'topN',
    label: `${owner} ${relation.keyword}`,
    settings,
    at: [at],
    levers: { n: lastPlaceLever(relation), ...(!within && { ttl: ttl.lever }) },
  };
  return extended(flow, drawing.add(sketch, flow.node), columns, names);
}

/** Flink's upsert materializer: where a table's key is not that of the changes, each key shows the last of its rows that stands. */
export function planUpserts(
  place: Place,
  flow: Flow,
  key: readonly string[],
  { materialize, ttl }: JobSettings,
): Flow {
  if (materialize === 'NONE') return flow;
  const stream = place.drawing.streamOf(flow.node);
  if (!stream.changesFrom || (materialize === 'AUTO' && isUniqueBy(stream, key))) return flow;
  const keys = key.map((name) => ({
    ...columnTerm(
      flow.columns,
      flow.columns.findIndex((column) => column.name === name),
    ),
    name,
  }));
  const [keyed] = keyedBy(place, flow, keys, 'PRIMARY KEY');
  const settings = { which: 'last', time: 'processing', ttl: ttl.value };
  const sketch = {
    type: 'keep',
    label: `${place.owner} UPSERTS`,
    settings,
    at: [place.at],
    levers: { ttl: ttl.lever },
  };
  return { ...keyed, node: place.drawing.add(sketch, keyed.node) };
}
