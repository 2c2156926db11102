import type { Problem } from '../../shared/base/problem';
import { nodeType } from '../../shared/nodes/types';
import type { Pipeline, PipelineNode } from '../../shared/schema/pipeline';

/** The first thing that a pipeline lacks. */
export type Lack =
  | { lacks: 'source' }
  | { lacks: 'mending' }
  /** A source has no rows, or nothing reads it; or the results of another node reach no sink. */
  | { lacks: 'rows' | 'reader' | 'sink'; node: PipelineNode };

/** Undefined for a finished pipeline. `rowsOf` gives a source's rows, if they have been counted. */
export function lackOf(
  { nodes, edges }: Pipeline,
  problems: readonly Problem[],
  rowsOf: (source: string) => number | undefined = () => undefined,
): Lack | undefined {
  const sources = nodes.filter(({ type }) => type === 'source');
  // A node of an unknown type may be a misspelt source.
  if (sources.length === 0 && nodes.every(({ type }) => nodeType(type))) return { lacks: 'source' };
  if (problems.length > 0) return { lacks: 'mending' };
  const empty = sources.find(({ id, events }) => (Array.isArray(events) ? events.length : rowsOf(id)) === 0);
  if (empty) return { lacks: 'rows', node: empty };
  // The newest, since that is the one that the user is working on.
  const node = nodes.findLast(
    ({ id, type }) => type !== 'sink' && !edges.some(({ from, output }) => from === id && !output),
  );
  return node && { lacks: node.type === 'source' ? 'reader' : 'sink', node };
}
