import type { Candidate } from '../../explanation/remedy';
import { withAdded, withInserted, without } from '../../graph/graph-edits';
import { freeId, withSetting, withSettings } from '../../schema/edits';
import { sourcesOf, type GraphNode } from '../../schema/graph';
import type { Pipeline, PipelineEdge, PipelineNode } from '../../schema/pipeline';
import type { Run } from '../../trace/reader/run';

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

/** Moves watermark nodes to straight after their sources, where they tell partitions apart. */
export function atSources({ pipeline }: Run, clocks: readonly GraphNode[]): Candidate {
  for (const clock of clocks) {
    const {
      position: _position,
      perPartition: _perPartition,
      ...written
    } = pipeline.nodes.find(({ id }) => id === clock.id)!;
    const sources = sourcesOf(clock);
    pipeline = sources.includes(clock.inputs[0]!.from)
      ? withSetting(pipeline, clock.id, ['perPartition'], undefined)
      : sources.reduce((edited, { id }) => withAfter(edited, id, written), without(pipeline, [clock.id]));
  }
  return { title: 'Make a watermark for each partition, straight after the source', pipeline };
}

/** Puts a new node straight before one that has a single input. */
export function withBefore(pipeline: Pipeline, before: string, written: PipelineNode): Pipeline {
  return withOn(
    pipeline,
    pipeline.edges.filter(({ to }) => to === before),
    written,
  );
}
