// Giving other rows, or another source, to a pipeline that is already there.

import { FILE_SETTINGS } from '../input/file-settings';
import { nodeType } from '../nodes/types';
import { valueAt, withSetting, withSettings } from '../schema/edits';
import { freshNode, withAdded, withInserted, without, type Fragment } from './graph-edits';
import type { Pipeline, PipelineNode } from '../schema/pipeline';

/** All that says where a source's rows are and how to read them. */
const INPUT_SETTINGS = [
  'events',
  'generate',
  'file',
  'changelog',
  'static',
  'topics',
  'primaryKey',
  'normalize',
  'eventTime',
  'arrivalTime',
  'partition',
  'partitions',
  'timeFormat',
  'timeZone',
  ...FILE_SETTINGS,
  'skipUnreadable',
];

export function withInput(pipeline: Pipeline, id: string, input: Record<string, unknown>): Pipeline {
  return withSettings(pipeline, id, Object.fromEntries(INPUT_SETTINGS.map((name) => [name, input[name]])));
}

/** The nodes that a source's own rows pass, as the source gave them or with fields added, the nearest first. */
function rowsOf({ nodes, edges }: Pipeline, id: string): PipelineNode[] {
  const reached = new Set(nodes.filter((node) => node.id === id));
  for (const node of reached) {
    const type = nodeType(node.type);
    if (node.id !== id && (!type || type.state || type.assigns === 'keys')) continue;
    for (const edge of edges)
      if (edge.from === node.id) reached.add(nodes.find((each) => each.id === edge.to)!);
  }
  return [...reached];
}

function keyByOf(pipeline: Pipeline, id: string): PipelineNode | undefined {
  return rowsOf(pipeline, id).find(({ type }) => nodeType(type)?.assigns === 'keys');
}

/** The field of a source's rows that they are keyed by, or the first of several. Null if it is none of theirs. */
export function keyOf(pipeline: Pipeline, id: string): string | null | undefined {
  const keyBy = keyByOf(pipeline, id);
  const [field] = [keyBy?.field].flat();
  if (typeof field !== 'string') return keyBy ? undefined : null;
  return rowsOf(pipeline, id).some((node) => valueAt(node, ['set', field]) !== undefined) ? null : field;
}

/** Keys a source's rows by a field, in the keyBy that they reach or else in a new one; with none, removes that keyBy. */
export function withKey(pipeline: Pipeline, id: string, key: string | undefined): Pipeline {
  const keyBy = keyByOf(pipeline, id);
  if (keyBy)
    return key === undefined
      ? without(pipeline, [keyBy.id])
      : withSetting(pipeline, keyBy.id, ['field'], key);
  if (key === undefined) return pipeline;
  // A watermark node ends a key, so the new one goes after it.
  const after =
    rowsOf(pipeline, id).findLast(({ type }) => nodeType(type)?.assigns === 'watermarks')?.id ?? id;
  const node = { ...freshNode(pipeline, nodeType('keyBy')!), field: key };
  const onward = pipeline.edges.filter(({ from }) => from === after);
  return onward.length > 0
    ? withInserted(withAdded(pipeline, { nodes: [node] }), node, onward)
    : withAdded(pipeline, { nodes: [node], edges: [{ from: after, to: node.id }] });
}

/** A starter pipeline's source and watermark, reading `file`, and then a keyBy if there is a key. They get the pipeline's name. */
export function readingPartOf({ name = '', nodes }: Pipeline, file: string, key: unknown): Fragment {
  const words = name.slice(0, 40).match(/[\p{L}\p{N}_]+/gu) ?? ['source'];
  const stem = words.join('-');
  const part: PipelineNode[] = [
    { ...nodes[0]!, id: stem, file },
    ...nodes.flatMap((node) => (node.type === 'watermark' ? { ...node, id: `${stem}-watermark` } : [])),
    ...(key === undefined ? [] : [{ id: `${stem}-key`, type: 'keyBy', field: key }]),
  ];
  return { nodes: part, edges: part.slice(1).map(({ id }, index) => ({ from: part[index]!.id, to: id })) };
}
