// A replay and a script may say the same results in slightly different ways.

import { isRow, type Row } from '../../base/values';
import { hasEnvelope } from '../../input/fields';
import { sinksOf } from '../../insight/result';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { withRunSetting } from '../../schema/edits';
import type { Graph } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { mayHave } from '../../schema/stream';
import type { Run } from '../../trace/reader/run';
import { testable } from '../flink';
import type { Result } from './agreement';
import { isDecimalAt, type IsExact } from './likeness';
import { changesOf, resultsOf, type ChangeWrite } from './results';

/** How a script's tables stand to a replay's sinks. */
export interface Counterparts {
  /** The script's plan. */
  graph: Graph;
  /** The replay's sink for a table that the script writes. */
  sinkFor: (table: string) => string;
  /** By sink, the columns that are not compared. */
  random: ReadonlyMap<string, readonly string[]>;
}

/** Costs and crashes are the simulation's own. */
export const checkable = (pipeline: Pipeline): Pipeline =>
  withRunSetting(testable(pipeline), ['faults'], undefined);

function without(record: Row, columns: readonly string[] = []): Row {
  if (columns.length === 0) return record;
  return Object.fromEntries(Object.entries(record).filter(([name]) => !columns.includes(name)));
}

function withoutEnvelopes(record: Row): Row {
  const fields = Object.entries(isRow(record.kafka) ? without(record, ['kafka']) : record);
  return Object.fromEntries(
    fields.map(([name, value]) => [name, isRow(value) ? withoutEnvelopes(value) : value]),
  );
}

/** By the replay's sinks. Each side's go by their own keys, unless chance is part of those. */
function keysIn(
  graph: Graph,
  { random }: Counterparts,
  idOf: (id: string) => string,
): Map<string, readonly string[]> {
  return new Map(
    graph.nodes.flatMap((node) => {
      const [key, id] = [overwriteKeyOf(node), idOf(node.id)];
      return !key || key.some((field) => random.get(id)?.includes(field)) ? [] : [[id, key] as const];
    }),
  );
}

/** By the replay's sinks. A value is exact where it is a DECIMAL on both sides. */
function exactnessIn(replay: Run, { graph, sinkFor }: Counterparts): Map<string, IsExact> {
  const tables = graph.nodes.filter(({ type }) => type.outputs === 'none');
  return new Map(
    sinksOf(replay).map((sink) => {
      const sides = [sink, ...tables.filter(({ id }) => sinkFor(id) === sink.id)];
      return [sink.id, (path) => sides.every(({ stream }) => isDecimalAt(stream, path))];
    }),
  );
}

/** What a script must give: a replay's results, without the envelopes that a drawn source keeps in its rows. */
export function wantedOf(replay: Run, counterparts: Counterparts): Result[] {
  const { graph, sources } = replay;
  const hasAny = [...sources].some(
    ([index, { table }]) => !graph.nodes[index]!.settings.columns && hasEnvelope(table),
  );
  const exactness = exactnessIn(replay, counterparts);
  const writes = changesOf(replay).map(({ record, ...write }) => ({
    ...write,
    isExact: exactness.get(write.sink),
    record: without(hasAny ? withoutEnvelopes(record) : record, counterparts.random.get(write.sink)),
  }));
  return resultsOf(
    writes,
    keysIn(graph, counterparts, (id) => id),
  );
}

/** What it gave, without the columns that a table has only for its primary key. */
export function givenBy(writes: readonly ChangeWrite[], replay: Run, counterparts: Counterparts): Result[] {
  const { graph, sinkFor, random } = counterparts;
  const keys = keysIn(graph, counterparts, sinkFor);
  const added = new Map(
    replay.graph.nodes.map(({ id, stream }) => [
      id,
      keys.get(id)?.filter((column) => !mayHave(stream, column)),
    ]),
  );
  const exactness = exactnessIn(replay, counterparts);
  // A script reads the rows that a drawn source skips, so its input may end, and drain, later.
  const skips = [...replay.sources.values()].some(({ skipped }) => skipped > 0);
  const end = skips && replay.graph.run.end === 'drain' ? replay.arrivals[1] : Infinity;
  const own = writes.map(({ sink, record, ...write }) => ({
    ...write,
    at: Math.min(write.at, end),
    sink: sinkFor(sink),
    isExact: exactness.get(sinkFor(sink)),
    record: without(record, random.get(sinkFor(sink))),
  }));
  return resultsOf(own, keys).map((result) => ({
    ...result,
    record: without(result.record, added.get(result.sink)),
  }));
}
