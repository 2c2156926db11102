import { count, list } from '../../base/words';
import type { Remedy } from '../../explanation/remedy';
import { isMaterializer } from '../../nodes/materializer';
import { overwriteKeyOf } from '../../nodes/sink/type';
import { outletOf } from '../../query/table/changelog';
import { lastRowsOf } from '../../query/table/rows';
import { withSetting } from '../../schema/edits';
import { MATERIALIZE } from '../../schema/flink-options';
import type { GraphNode } from '../../schema/graph';
import { withScript } from '../../sql/document';
import { planScript } from '../../sql/read';
import type { Run } from '../../trace/reader/run';
import { rowIdentity } from '../../trace/row-identity';
import { rowText } from '../compare/tables';
import { mismatchAt } from '../findings/sink-key';
import { strandedOn } from '../findings/stray-retractions';
import { sinksOf } from '../result';

const streamsKey: Remedy = ({ pipeline }, node) =>
  (mismatchAt(node)?.edge.stream.uniqueKeys ?? [])
    .filter((key) => key.length > 0)
    .map((key) => ({
      title: `Key ${node.name} by ${list(key)}`,
      pipeline: withSetting(pipeline, node.id, ['idFields'], key),
      catch: 'the real table needs that key too',
    }));

/** How many rows a sink ends without after an edit. Undefined if it loses any that is not stranded. */
function strandedRowsGone(before: Run, after: Run, sink: GraphNode): number | undefined {
  const tableIn = (run: Run): number[] => lastRowsOf(run, { node: sink.id }).map(({ record }) => record);
  const left = new Set(tableIn(after).map((record) => rowText(after, record)));
  const gone = tableIn(before).filter((record) => !left.has(rowText(before, record)));
  const edges = sink.inputs.flatMap(({ from }) => (isMaterializer(from) ? from.inputs : []));
  if (gone.length === 0 || edges.length === 0) return gone.length === 0 ? 0 : undefined;

  const stranded = new Set(edges.flatMap((edge) => [...strandedOn(before, edge)]));
  const stale = new Set([...stranded].map((record) => rowText(before, record)));
  const [idOf, idAfter] = [before, after].map(({ records }) =>
    rowIdentity(records, { uniqueKeys: [overwriteKeyOf(sink)!] }),
  );
  const ids = new Set(tableIn(after).map(idAfter!));
  // A stranded row can hide a live one of its key, which would go with it.
  const keepsLiveRows = edges
    .flatMap((edge) => lastRowsOf(before, outletOf(edge)))
    .every(({ record }) => stranded.has(record) || ids.has(idOf!(record)));
  return keepsLiveRows && gone.every((record) => stale.has(rowText(before, record)))
    ? gone.length
    : undefined;
}

/** With no materializer, a retraction deletes its key whatever else it holds. */
const deleteByKey: Remedy = (run, node) => {
  const { script } = run.pipeline;
  if (script === undefined || !isMaterializer(node)) return [];
  const table = node.outputs[0]!.to;
  const { rewriter } = planScript(script).plan!;
  function gain(after: Run): string | undefined {
    // The setting reaches every sink of the job.
    const gone = new Map(sinksOf(run).map((sink) => [sink, strandedRowsGone(run, after, sink)]));
    const own = gone.get(table);
    return own && ![...gone.values()].includes(undefined)
      ? `removes ${count(own, 'stale row')} from it`
      : undefined;
  }
  return [
    {
      title: `Let ${table.name} delete by its key alone`,
      pipeline: withScript(run.pipeline, rewriter.applied(rewriter.setting(MATERIALIZE, 'NONE'))!),
      gain,
      losesStale: true,
      catch: 'where two changes to one row overtake each other, a retraction can then delete the newer row',
    },
  ];
};

export const KEY_REMEDIES: Record<string, Remedy> = {
  'sink-key': streamsKey,
  'stray-retractions': deleteByKey,
};
