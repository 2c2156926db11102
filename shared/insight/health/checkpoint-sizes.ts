import { memo } from '../../base/memo';
import { firstIndex } from '../../base/search';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { bytesPerEntry, bytesPerRow, NUMBER_BYTES } from './state-size';

/** By checkpoint; 0 for one that did not complete. */
export interface Amounts {
  whole: Float64Array;
  /** What changed since the complete checkpoint before. After a restore, that is everything. */
  incremental: Float64Array;
}

/** One subtask's snapshots for the checkpoints that completed. */
class Snapshots {
  readonly frames: number[] = [];
  readonly checkpoints: number[] = [];
  /** For each, how many more entries it holds than the one before. */
  readonly growth: number[] = [0];
  private hint = 0;

  /** The first at or after a frame. Logs are in order of frame, so it is nearly always the last answer. */
  from(frame: number): number {
    const { frames, hint } = this;
    if ((frames[hint] ?? Infinity) >= frame && (hint === 0 || frames[hint - 1]! < frame)) return hint;
    return (this.hint = firstIndex(0, frames.length, (index) => frames[index]! >= frame));
  }
}

/** Adds a node's entries, each weighing `weight`, to the checkpoints that hold them. */
function addEntries(run: Run, node: GraphNode, weight: number, { whole, incremental }: Amounts): void {
  const { entries, writes, barriers } = run.of(node);
  const subtasks: Snapshots[] = [];
  for (let barrier = 0; barrier < barriers.frame.length; barrier++) {
    if (run.checkpoints[barriers.checkpoint.at(barrier)]!.outcome !== 'complete') continue;
    const own = (subtasks[barriers.subtask.at(barrier)] ??= new Snapshots());
    own.frames.push(barriers.frame.at(barrier));
    own.checkpoints.push(barriers.checkpoint.at(barrier));
    own.growth.push(0);
  }
  // The checkpoint after a drain is often the only one, and empty.
  if (barriers.frame.view().every((frame) => entries.countAt(frame) === 0)) return;

  const counted = new Int32Array(entries.length).fill(-1);
  const closed = entries.closed.view();
  const change = (entry: number, frame: number): void => {
    const own = subtasks[entries.subtask.at(entry)];
    const next = own?.from(frame) ?? -1;
    if (!own || next <= counted[entry]! || next === own.frames.length || own.frames[next]! >= closed[entry]!)
      return;
    counted[entry] = next;
    incremental[own.checkpoints[next]!]! += weight;
  };
  for (let entry = 0; entry < entries.length; entry++) {
    const own = subtasks[entries.subtask.at(entry)];
    if (!own) continue;
    change(entry, entries.opened.at(entry));
    own.growth[own.from(entries.opened.at(entry))]!++;
    own.growth[own.from(closed[entry]!)]!--;
  }
  writes.scan(change);
  for (const { checkpoints, growth } of Object.values(subtasks)) {
    let held = 0;
    for (const [index, checkpoint] of checkpoints.entries())
      whole[checkpoint]! += weight * (held += growth[index]!);
  }
}

/** Estimated bytes: see `HOW_SIZE_IS_ESTIMATED`. */
export const checkpointSizesOf = memo((run: Run): Amounts => {
  const partitions = [...run.sources.values()].reduce((sum, events) => sum + events.partitions.length, 0);
  const whole = Float64Array.from(run.checkpoints, ({ outcome, overtaken }) =>
    outcome === 'complete' ? partitions * NUMBER_BYTES + (overtaken ? overtaken * bytesPerRow(run) : 0) : 0,
  );
  const sizes = { whole, incremental: whole.slice() };
  for (const node of run.graph.nodes) {
    if (run.of(node).entries.length > 0) addEntries(run, node, bytesPerEntry(run, node), sizes);
  }
  return sizes;
});

/** From its barrier leaving the sources until its outcome, or the end of the run. */
export function durationOf({ checkpoints, frames }: Run, checkpoint: number): number {
  const { started, ended } = checkpoints[checkpoint]!;
  return frames.at.at(Math.min(ended, frames.last)) - frames.at.at(started);
}
