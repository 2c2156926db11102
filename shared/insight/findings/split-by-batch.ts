import { formatDuration } from '../../base/duration';
import { count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { holdsCounts, holdsSessions, holdsWindows, isStateful, type GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';

/** For each key, or each window with fixed bounds, that several batches had: the frame in which the second met it. */
function metAgain(run: Run, node: GraphNode, byWindow: boolean): number[] {
  const { received, entries } = run.of(node);
  const [frames, keys] = byWindow ? [entries.opened, entries.key] : [received.frame, received.key];
  const [seen, again] = [new Map<string, number>(), new Map<string, number>()];
  for (const { number, started, ended } of run.batches.filter(({ outcome }) => outcome === 'complete')) {
    for (let at = frames.countUpTo(started - 1), end = frames.countUpTo(ended); at < end; at++) {
      const name = `${keys.at(at)} ${byWindow ? entries.end.at(at) : ''}`;
      if ((seen.get(name) ?? number) !== number && !again.has(name)) again.set(name, frames.at(at));
      seen.set(name, number);
    }
  }
  return [...again.values()];
}

export const splitByBatch: Detector = (run) => {
  const { engine, scope, every } = run.graph.run;
  if (engine !== 'batch' || scope !== 'interval' || every === undefined) return [];
  return run.graph.nodes.filter(isStateful).flatMap((node) => {
    const byWindow = holdsWindows(node) && !holdsSessions(node) && !holdsCounts(node);
    const frames = metAgain(run, node, byWindow);
    if (frames.length === 0) return [];
    const effect = byWindow
      ? `${count(frames.length, 'window')} came out in parts`
      : `it began afresh with ${count(frames.length, 'key')} that it had met before, and misses what spans two batches`;
    return {
      code: 'split-by-batch',
      severity: byWindow ? 'warning' : 'notice',
      node: node.id,
      message: `Each batch reads only its own ${formatDuration(every)} and ${node.name} keeps nothing for the next, so from ${namingOf(run).at(frames[0]!)} on ${effect}.`,
      frame: frames[0],
      amount: frames.length,
    };
  });
};
