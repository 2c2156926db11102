import type { Sentence } from '../base/sentence';
import type { GraphNode } from '../schema/graph';
import type { FrameKind } from '../trace/frames';
import type { Run } from '../trace/reader/run';
import { namingOf, type Naming } from './naming';

/** A frame, unpacked. */
export interface Step {
  run: Run;
  name: Naming;
  frame: number;
  kind: FrameKind;
  /** Processing time. */
  at: number;
  /** Absent in a frame about the whole job. */
  node?: GraphNode;
  subject: number;
}

export type Narrator = (step: Step) => Sentence;

export function stepAt(run: Run, frame: number): Step {
  const { at, kind, node, subject } = run.frames;
  return {
    run,
    name: namingOf(run),
    frame,
    kind: kind.at(frame) as FrameKind,
    at: at.at(frame),
    node: run.graph.nodes[node.at(frame)],
    subject: subject.at(frame),
  };
}
