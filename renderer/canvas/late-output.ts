import { followsSql } from '../../shared/schema/graph';
import type { Pipeline, PipelineNode } from '../../shared/schema/pipeline';

/** For a node whose type has a late output. SQL has no way to read one. */
export function offersLateOutput({ script }: Pipeline, node: PipelineNode): boolean {
  return script === undefined && !followsSql({ settings: node });
}
