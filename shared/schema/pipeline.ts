// The pipeline as its file writes it. Settings stay as they were typed, and fields that this
// version does not know stay too, so that a save loses nothing. `graph.ts` reads and checks it.

export const FORMAT_VERSION = 1;

export interface PipelineNode {
  id: string;
  type: string;
  label?: string;
  position?: { x: number; y: number };
  [setting: string]: unknown;
}

export interface PipelineEdge {
  from: string;
  to: string;
  output?: string;
  input?: string;
  [unknown: string]: unknown;
}

export interface Pipeline {
  version: number;
  name?: string;
  /** The Flink SQL job that its nodes are the plan of. */
  script?: string;
  /** The script that its graph was detached from, kept so that it can be brought back. */
  formerScript?: string;
  /** The sources of tables that the script does not read just now, so that their rows come back with them. */
  shelved?: PipelineNode[];
  run?: Record<string, unknown>;
  nodes: PipelineNode[];
  edges: PipelineEdge[];
  [unknown: string]: unknown;
}

export function emptyPipeline(): Pipeline {
  return { version: FORMAT_VERSION, nodes: [], edges: [] };
}

export function nameOf(node: PipelineNode): string {
  return node.label || node.id;
}

/** Tells an edge from all others, whatever its place in the file. */
export function edgeKey({ from, to, output, input }: PipelineEdge): string {
  return JSON.stringify([from, output ?? '', to, input ?? '']);
}
