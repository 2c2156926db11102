import { FILE_SETTINGS } from '../input/file-settings';
import type { Pipeline, PipelineNode } from '../schema/pipeline';
import { planScript } from './read';

// A pipeline with a script is that script's plan, and besides that, all that SQL does not say.

const OF_ANY_NODE = ['position', 'cost'];

/** By type: where a table's rows are and how they came, and who reads a sink. */
const BESIDE_SQL: Readonly<Record<string, readonly string[]>> = {
  source: [
    'file',
    'events',
    'generate',
    'arrivalTime',
    'arrivalZone',
    'partition',
    'partitions',
    'backfill',
    'timeFormat',
    ...FILE_SETTINGS.filter((name) => name !== 'separator'),
    'skipUnreadable',
    'replayable',
  ],
  sink: ['readUncommitted'],
};

export function isBesideSql({ type }: PipelineNode, setting: string): boolean {
  return OF_ANY_NODE.includes(setting) || (BESIDE_SQL[type]?.includes(setting) ?? false);
}

const hasRows = ({ file, events, generate }: PipelineNode): boolean =>
  (file ?? events ?? generate) !== undefined;

const unplaced = ({ position: _position, ...node }: PipelineNode): PipelineNode => node;

function carriedOver(node: PipelineNode, earlier: PipelineNode | undefined): PipelineNode {
  const kept = Object.entries(earlier ?? {}).filter(([name]) => isBesideSql(node, name));
  const { madeUp, ...merged }: PipelineNode = { ...node, ...Object.fromEntries(kept) };
  return madeUp === undefined || hasRows(merged) ? merged : { ...merged, madeUp };
}

/** The source that a table had, or that it had under the name which is being typed over. */
function earlierSource(
  node: PipelineNode,
  before: readonly PipelineNode[],
  declared: readonly unknown[],
): PipelineNode | undefined {
  const sources = before.filter(({ type }) => type === 'source');
  const own = sources.filter(({ table }) => table === node.table);
  const isGone = (source: PipelineNode): boolean => !declared.includes(source.table);
  const isAlike = (source: PipelineNode): boolean =>
    JSON.stringify(source.columns) === JSON.stringify(node.columns);
  const found =
    own.find(({ id }) => id === node.id) ?? own[0] ?? sources.find((each) => isGone(each) && isAlike(each));
  return found?.id === node.id || !found || isGone(found) ? found : { ...found, position: undefined };
}

/** With a script and its plan. One that has a mistake is kept, and the nodes stay as they were. */
export function withScript({ formerScript: _former, ...pipeline }: Pipeline, script: string): Pipeline {
  const { plan } = planScript(script);
  if (!plan) return { ...pipeline, script };
  const { shelved = [], run: earlierRun, ...rest } = pipeline;
  const { nodes: planned, edges } = plan.drawing;
  const before = [...pipeline.nodes, ...shelved];
  const nodes = planned.map((node) =>
    carriedOver(
      node,
      node.type === 'source'
        ? earlierSource(node, before, plan.declared)
        : before.find(({ id }) => id === node.id),
    ),
  );
  const unread = before.filter(
    (node) =>
      node.table !== undefined &&
      hasRows(node) &&
      !nodes.some(
        (each) => each.table === node.table || (each.file === node.file && each.events === node.events),
      ),
  );
  const run = Object.entries({ ...earlierRun, ...plan.run }).filter(([, value]) => value !== undefined);
  return {
    ...rest,
    script,
    ...(run.length > 0 && { run: Object.fromEntries(run) }),
    nodes,
    edges,
    ...(unread.length > 0 && { shelved: unread.map(unplaced) }),
  };
}

/**
 * The graph, to be edited freely, with its script set aside. The tables that had rows `before` the edit
 * are shelved, so that the script comes back with its files even if their sources have been deleted.
 */
export function detached(edited: Pipeline, before = edited): Pipeline {
  const { script, shelved = [], ...graph } = edited;
  if (script === undefined) return edited;
  const tables = [...before.nodes.filter((node) => node.table !== undefined && hasRows(node)), ...shelved];
  return { ...graph, formerScript: script, ...(tables.length > 0 && { shelved: tables.map(unplaced) }) };
}
