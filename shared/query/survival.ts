import type { GraphNode } from '../schema/graph';
import { Closing, NO_ENTRY } from '../trace/entries';
import { NEVER } from '../trace/frames';
import type { NodeLog } from '../trace/node-log';
import type { Run } from '../trace/run';

/** For a frame, the crash that rolled back what a node did in it; `NEVER` if that stands. */
export function undoneAt(run: Run, node: GraphNode): (frame: number) => number {
  const { barriers } = run.logs[node.index]!;
  const losses = run.attempts.slice(1).map(({ restored }, index) => {
    const snapshot = barriers.checkpoint.view().lastIndexOf(restored);
    const kept = snapshot < 0 ? (run.checkpoints[restored]?.started ?? 0) : barriers.frame.at(snapshot);
    return { kept, crashed: run.attempts[index]!.crashed };
  });
  if (losses.length === 0) return () => NEVER;
  return (frame) => losses.find(({ kept, crashed }) => frame > kept && frame < crashed)?.crashed ?? NEVER;
}

/** An entry and those that took its place in turn, by merges and restores, up to a frame. */
export function successorsOf({ entries }: NodeLog, entry: number, frame = NEVER): number[] {
  const chain = [entry];
  for (let next = entries.into.at(entry); next !== NO_ENTRY; next = entries.into.at(next)) {
    if (entries.opened.at(next) > frame) break;
    chain.push(next);
  }
  return chain;
}

/** Whether no merge or crash ended an entry, so that its bounds are the last that it has. */
export function isFinal({ entries }: NodeLog, entry: number): boolean {
  const closing = entries.closing.at(entry);
  return closing !== Closing.Merged && closing !== Closing.Crashed;
}

/** The indexes into `panes` of a window's panes and retractions, in order. */
export function panesOf({ entries, panes }: NodeLog, entry: number): number[] {
  const from = panes.frame.countUpTo(entries.opened.at(entry) - 1);
  const to = panes.frame.countUpTo(entries.closed.at(entry));
  const owners = panes.entry.view().subarray(from, to);
  const found: number[] = [];
  for (let at = owners.indexOf(entry); at >= 0; at = owners.indexOf(entry, at + 1)) found.push(from + at);
  return found;
}
