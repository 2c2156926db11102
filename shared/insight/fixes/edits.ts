import { withAdded, withInserted } from '../../graph/graph-edits';
import { freeId, withSettings } from '../../schema/edits';
import type { GraphNode } from '../../schema/graph';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';

/** The same settings on several nodes. */
export function withEach(
  pipeline: Pipeline,
  nodes: readonly GraphNode[],
  settings: Readonly<Record<string, unknown>>,
): Pipeline {
  return nodes.reduce((edited, { id }) => withSettings(edited, id, settings), pipeline);
}

/** Puts a new node straight after another, on all its main edges. */
export function withAfter(pipeline: Pipeline, after: string, written: PipelineNode): Pipeline {
  const node = { ...written, id: freeId(pipeline, written.id) };
  return withInserted(
    withAdded(pipeline, { nodes: [node] }),
    node,
    pipeline.edges.filter(({ from, output }) => from === after && !output),
  );
}
