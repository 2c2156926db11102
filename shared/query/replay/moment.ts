import type { Sentence } from '../../base/sentence';
import { edgeKey } from '../../schema/pipeline';
import type { Run } from '../../trace/reader/run';
import { narrate } from '../narration';
import { edgeStatus, type EdgeStatus } from './edge-status';
import { nodeStatus, type NodeStatus } from './node-status';

/** The run as of one frame, as the canvas and the transport show it. */
export interface Moment {
  frame: number;
  /** Processing time. */
  at: number;
  sentence: Sentence;
  /** Whether the job has crashed and not yet restarted. */
  down: boolean;
  /** By node id. */
  nodes: Map<string, NodeStatus>;
  /** By `edgeKey`. */
  edges: Map<string, EdgeStatus>;
}

export function momentOf(run: Run, wanted: number): Moment {
  const frame = Math.max(0, Math.min(wanted, run.frames.last));
  return {
    frame,
    at: run.frames.at.at(frame),
    sentence: narrate(run, frame),
    down: run.attemptAt(frame).crashed <= frame,
    nodes: new Map(run.graph.nodes.map((node) => [node.id, nodeStatus(run, node, frame)])),
    edges: new Map(
      run.graph.edges.map((edge) => [edgeKey(run.pipeline.edges[edge.index]!), edgeStatus(run, edge, frame)]),
    ),
  };
}
