import { withSettings } from '../schema/edits';
import type { Pipeline, PipelineNode } from '../schema/pipeline';

function fileOf({ type, file }: PipelineNode): string | undefined {
  return type === 'source' && typeof file === 'string' && file !== '' ? file : undefined;
}

/** The event files that a pipeline names, as it writes them. */
export function filesOf({ nodes }: Pick<Pipeline, 'nodes'>): string[] {
  return nodes.flatMap((node) => fileOf(node) ?? []);
}

/** The pipeline with each event file under another name; the very same one if no name changes. */
export function withFiles(pipeline: Pipeline, renamed: (file: string) => string): Pipeline {
  const { nodes, shelved } = pipeline;
  if (filesOf({ nodes: [...nodes, ...(shelved ?? [])] }).every((file) => renamed(file) === file))
    return pipeline;
  const moved = (node: PipelineNode): PipelineNode => {
    const file = fileOf(node);
    return file === undefined ? node : { ...node, file: renamed(file) };
  };
  return { ...pipeline, nodes: nodes.map(moved), ...(shelved && { shelved: shelved.map(moved) }) };
}

/** With a file as the rows of a source's table. */
export function withTableFile(pipeline: Pipeline, source: string, file: string): Pipeline {
  const { table } = pipeline.nodes.find(({ id }) => id === source)!;
  return pipeline.nodes
    .filter((node) => node.id === source || (table !== undefined && node.table === table))
    .reduce(
      (edited, { id }) =>
        withSettings(edited, id, { file, events: undefined, generate: undefined, madeUp: undefined }),
      pipeline,
    );
}
