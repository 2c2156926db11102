import type { PipelineEdge } from '../../shared/schema/pipeline';
import { Drag } from '../state/document';
import { cancelOnEscape } from '../ui/escape';
import type { Position } from './card-size';
import { withMoves, withNodeOn } from './layout';

let dragging: { drag: Drag; release: () => void } | undefined;

export function dragNodes(positions: ReadonlyMap<string, Position>): void {
  if (!dragging) {
    const drag = new Drag();
    dragging = { drag, release: cancelOnEscape(() => drag.cancel()) };
  }
  dragging.drag.edit((pipeline) => withMoves(pipeline, positions));
}

/** Ends the drag. Let go over some edges, the node is put on them. */
export function dropNodes(id: string, edges: readonly PipelineEdge[]): void {
  if (dragging && !dragging.drag.cancelled && edges.length > 0)
    dragging.drag.edit((pipeline) => withNodeOn(pipeline, id, edges));
  dragging?.release();
  dragging = undefined;
}
