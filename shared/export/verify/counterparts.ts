// A drawn pipeline and a script say the same results in slightly different ways.

import { isRow, type Row } from '../../base/values';
import { hasEnvelope } from '../../input/fields';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { withRunSetting } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';
import { mayHave } from '../../schema/stream';
import type { Run } from '../../trace/reader/run';
import { testable } from '../flink';
import type { Result } from './agreement';
import { changesOf, resultsOf, type ChangeWrite } from './results';

/** Costs and crashes are the simulation's own. */
export const checkable = (pipeline: Pipeline): Pipeline =>
  withRunSetting(testable(pipeline), ['faults'], undefined);

function withoutEnvelopes(record: Row): Row {
  const fields = Object.entries(record).filter(([name, value]) => name !== 'kafka' || !isRow(value));
  return Object.fromEntries(
    fields.map(([name, value]) => [name, isRow(value) ? withoutEnvelopes(value) : value]),
  );
}

/** What a script must give: a replay's results, without the envelopes that drawn sources keep in their rows. */
export function wantedOf(replay: Run): Result[] {
  const { graph, sources } = replay;
  const keys = graph.nodes.flatMap((node) =>
    overwriteKeyOf(node) ? [[node.id, overwriteKeyOf(node)!] as const] : [],
  );
  const hasAny = [...sources].some(
    ([index, { table }]) => !graph.nodes[index]!.settings.columns && hasEnvelope(table),
  );
  const writes = changesOf(replay);
  return resultsOf(
    hasAny ? writes.map((write) => ({ ...write, record: withoutEnvelopes(write.record) })) : writes,
    new Map(keys),
  );
}

/** What it gave, by the ids of the replay's sinks, and without the columns that a table has only for its primary key. */
export function givenBy(
  { nodes }: Pipeline,
  writes: readonly ChangeWrite[],
  replay: Run | undefined,
  sinks?: ReadonlyMap<string, string>,
): Result[] {
  const keyed = nodes.filter(({ delivery }) => delivery === 'idempotent');
  const keys = new Map(keyed.map(({ id, idFields }) => [id, idFields as string[]]));
  return resultsOf(writes, keys).map((result) => {
    const sink = sinks?.get(result.sink) ?? result.sink;
    const { stream } = replay?.graph.nodes.find(({ id }) => id === sink) ?? {};
    const added = keys.get(result.sink)?.filter((column) => stream && !mayHave(stream, column)) ?? [];
    if (added.length === 0) return { ...result, sink };
    return {
      ...result,
      sink,
      record: Object.fromEntries(Object.entries(result.record).filter(([name]) => !added.includes(name))),
    };
  });
}
