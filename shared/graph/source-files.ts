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
  if (filesOf(pipeline).every((file) => renamed(file) === file)) return pipeline;
  const nodes = pipeline.nodes.map((node) => {
    const file = fileOf(node);
    return file === undefined ? node : { ...node, file: renamed(file) };
  });
  return { ...pipeline, nodes };
}
