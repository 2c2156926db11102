import { withAdded, withInserted } from '../../graph/graph-edits';
import { freeId, withSettings } from '../../schema/edits';
import type { GraphNode } from '../../schema/graph';
import type { Pipeline, PipelineEdge, PipelineNode } from '../../schema/pipeline';

/** The same settings on several nodes. */
export function withEach(
  pipeline: Pipeline,
  nodes: readonly GraphNode[],
  settings: Readonly<Record<string, unknown>>,
): Pipeline {
  return nodes.reduce((edited, { id }) => withSettings(edited, id, settings), pipeline);
}

function withOn(pipeline: Pipeline, edges: readonly PipelineEdge[], written: PipelineNode): Pipeline {
  const node = { ...written, id: freeId(pipeline, written.id) };
  return withInserted(withAdded(pipeline, { nodes: [node] }), node, edges);
}

/** Puts a new node straight after another, on all its main edges. */
export function withAfter(pipeline: Pipeline, after: string, written: PipelineNode): Pipeline {
  return withOn(
    pipeline,
    pipeline.edges.filter(({ from, output }) => from === after && !output),
    written,
  );
}

/** Puts a new node straight before one that has a single input. */
export function withBefore(pipeline: Pipeline, before: string, written: PipelineNode): Pipeline {
  return withOn(
    pipeline,
    pipeline.edges.filter(({ to }) => to === before),
    written,
  );
}
