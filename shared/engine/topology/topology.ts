import type { GraphNode } from '../../schema/graph';
import { FrameKind } from '../../trace/frames';
import { NO_KEY } from '../../trace/keys';
import type { Recorder } from '../../trace/recorder/recorder';
import type { OperatorSnapshot } from '../operator-host';
import type { Stage } from './stage';

/** The graph as stages that call one another. A crash throws it away, and the restart builds another. */
export class Topology<S extends Stage> {
  /** In flow order. */
  readonly stages: readonly S[];
  private readonly byNode: readonly S[][];

  constructor(
    recorder: Recorder,
    stagesOf: (node: GraphNode) => S[],
    /** Which of a node's stages takes a key, where it has several. */
    partitionOf: (key: number) => number = () => 0,
  ) {
    this.byNode = recorder.graph.nodes.map(stagesOf);
    this.stages = this.byNode.flat();
    for (const edge of recorder.graph.edges.filter(({ late }) => !late)) {
      const targets = this.byNode[edge.to.index]!;
      const stageFor = (key: number): S => targets[targets.length === 1 ? 0 : partitionOf(key)]!;
      const outlet = { input: edge.to.inputs.indexOf(edge), stageFor };
      for (const stage of this.byNode[edge.from.index]!) stage.outlets.push(outlet);
    }
  }

  stageOf(node: number): S {
    return this.byNode[node]![0]!;
  }

  /** Reads a source's row and carries it as far as it goes. */
  read(source: number, record: number): void {
    const stage = this.stageOf(source);
    stage.beginFrame(FrameKind.Read, record);
    stage.receive(record, NO_KEY, 0);
  }

  snapshot(): OperatorSnapshot[] {
    return this.stages.map((stage) => stage.snapshot());
  }

  restore(snapshots: readonly OperatorSnapshot[]): void {
    for (const [index, stage] of this.stages.entries()) {
      stage.restore([snapshots[index]!]);
      stage.operator.start?.();
    }
  }
}
