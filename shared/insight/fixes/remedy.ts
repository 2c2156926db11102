import { ceilTo, DAY, formatDuration, HOUR, MINUTE, SECOND } from '../../base/duration';
import { withAdded, withInserted } from '../../graph/graph-edits';
import { freeId, withSettings } from '../../schema/edits';
import type { GraphNode } from '../../schema/graph';
import type { Pipeline, PipelineNode } from '../../schema/pipeline';
import type { Run } from '../../trace/run';

/** An edit that may help with a finding. Only a run tells whether it does. */
export interface Candidate {
  title: string;
  pipeline: Pipeline;
  /** What it gained, if that is not simply less of the finding. Undefined for nothing. */
  gain?: (after: Run) => string | undefined;
  /** A price that a run does not show. */
  catch?: string;
}

export type Remedy = (run: Run, node: GraphNode) => Candidate[];

/** The next duration that a person would type: whole seconds under two minutes, then whole minutes, and so on. */
export function roundUp(duration: number): number {
  const step =
    [DAY, HOUR, MINUTE].find((unit) => duration >= 2 * unit) ?? (duration >= SECOND ? SECOND : 100);
  return ceilTo(duration, step);
}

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

/** A setting that changes from one duration to another. */
export function change(label: string, from: number, to: number): string {
  return `${label} ${formatDuration(from)} → ${formatDuration(to)}`;
}
