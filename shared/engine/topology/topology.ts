import { watermark } from '../../nodes/watermark/type';
import { Operator, type Context } from '../../operator/operator';
import { isA, type GraphNode } from '../../schema/graph';
import { FrameKind, NEVER, NO_NODE } from '../../trace/frames';
import { NO_KEY } from '../../trace/keys';
import { NO_CHECKPOINT, type Run } from '../../trace/run';
import type { Stage } from './stage';

/** The graph as stages that call one another. A crash throws it away, and the restart builds another. */
export class Topology<S extends Stage> {
  /** In flow order. */
  readonly stages: readonly S[];
  private readonly byNode: readonly S[][];

  constructor(
    run: Run,
    stagesOf: (node: GraphNode) => S[],
    /** Which of a node's stages takes a key, where it has several. */
    partitionOf: (key: number) => number = () => 0,
  ) {
    this.byNode = run.graph.nodes.map(stagesOf);
    this.stages = this.byNode.flat();
    for (const edge of run.graph.edges.filter(({ late }) => !late)) {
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

  snapshot(): unknown[] {
    return this.stages.map((stage) => stage.operator.snapshot());
  }

  restore(snapshots: readonly unknown[]): void {
    for (const [index, stage] of this.stages.entries()) stage.operator.restore([snapshots[index]]);
  }
}

/** The node's own operator, but that a watermark node only passes records on. */
export function plainOperator(context: Context): Operator {
  const { node } = context;
  return isA(node, watermark) ? new Operator(context) : node.type.operator(node.settings, context);
}

/** Records the job's start, or its restart from the checkpoint with the index `restored`. */
export function logStart(run: Run, at: number, restored = NO_CHECKPOINT): void {
  const { frames, attempts } = run;
  if (attempts.length === 0) frames.begin(at, FrameKind.Start);
  else frames.begin(at, FrameKind.Restart, NO_NODE, attempts.length);
  attempts.push({ started: frames.last, crashed: NEVER, parallelism: run.graph.run.parallelism, restored });
}

/** Records a crash, which loses all since the commit `epoch`. */
export function logCrash(run: Run, at: number, epoch: number): void {
  run.frames.begin(at, FrameKind.Crash, NO_NODE, run.attempts.length - 1);
  run.attempts.at(-1)!.crashed = run.frames.last;
  for (const log of run.logs) log.crash(run.frames.last, epoch);
}
