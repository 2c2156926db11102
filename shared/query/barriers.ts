import { list } from '../base/words';
import { isInstant, type GraphNode } from '../schema/graph';
import { NEVER } from '../trace/frames';
import type { Run } from '../trace/reader/run';

/** Whether a node's subtasks each go their own pace. Where nothing takes time, subtask 0 does the work of all. */
export function isSplit({ graph }: Run, node: GraphNode): boolean {
  return node.key !== undefined && !isInstant(graph);
}

/** The frame of each subtask's snapshot; undefined if the barrier did not get through them all. */
export function snapshotFrames(run: Run, node: GraphNode, checkpoint: number): number[] | undefined {
  const { started, ended } = run.checkpoints[checkpoint]!;
  // Kafka Streams commits all at once, with no barrier.
  if (run.graph.run.engine !== 'flink') return [started];
  const { barriers } = run.of(node);
  const frames = Array.from(
    { length: isSplit(run, node) ? run.attemptAt(started).parallelism : 1 },
    () => NEVER,
  );
  for (
    let at = barriers.frame.countUpTo(started - 1), end = barriers.frame.countUpTo(ended);
    at < end;
    at++
  ) {
    if (barriers.checkpoint.at(at) === checkpoint) frames[barriers.subtask.at(at)] = barriers.frame.at(at);
  }
  return frames.includes(NEVER) ? undefined : frames;
}

/** The nodes before which a barrier still waited when its checkpoint ended. */
export function stuckAt(run: Run, checkpoint: number): GraphNode[] {
  const passed = run.graph.nodes.map((node) => snapshotFrames(run, node, checkpoint) !== undefined);
  return run.graph.nodes.filter(
    ({ index, inputs }) => !passed[index] && inputs.every(({ from }) => passed[from.index]),
  );
}

/** Where that was: `behind the records queued for Count`. An unaligned barrier waits only for the record in hand. */
export function whereStuck(run: Run, checkpoint: number): string {
  const names = list(
    stuckAt(run, checkpoint).map(({ name }) => name),
    'and',
    3,
  );
  return run.graph.run.unaligned
    ? `for ${names} to finish a record`
    : `behind the records queued for ${names}`;
}
