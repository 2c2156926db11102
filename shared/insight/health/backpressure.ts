import { firstIndex } from '../../base/search';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';

/** One subtask's waits for room downstream, with the time that it had waited before each. */
interface Waits {
  from: number[];
  to: number[];
  before: number[];
}

function waitedUpTo({ from, to, before }: Waits, time: number): number {
  const last = firstIndex(0, from.length, (wait) => from[wait]! >= time) - 1;
  return last < 0 ? 0 : before[last]! + Math.min(time, to[last]!) - from[last]!;
}

/** The share of a span of processing time for which a node waited for room downstream. As in Flink, its worst subtask's. */
export function backpressureOf(run: Run, node: GraphNode): (from: number, to: number) => number {
  const { stalls } = run.of(node);
  const subtasks = new Map<number, Waits>();
  for (let stall = 0; stall < stalls.from.length; stall++) {
    const subtask = stalls.subtask.at(stall);
    let waits = subtasks.get(subtask);
    if (!waits) subtasks.set(subtask, (waits = { from: [], to: [], before: [] }));
    waits.before.push(
      waits.to.length === 0 ? 0 : waits.before.at(-1)! + waits.to.at(-1)! - waits.from.at(-1)!,
    );
    waits.from.push(stalls.from.at(stall));
    waits.to.push(stalls.to.at(stall));
  }
  return (from, to) => {
    const waited = Array.from(subtasks.values(), (waits) => waitedUpTo(waits, to) - waitedUpTo(waits, from));
    return to > from ? Math.max(0, ...waited) / (to - from) : 0;
  };
}

/** That share of the whole run. */
export function heldShareOf(run: Run, node: GraphNode): number {
  const { at, last } = run.frames;
  return backpressureOf(run, node)(at.at(0), at.at(last));
}
