import { memo } from '../../base/memo';
import type { GraphNode } from '../../schema/graph';
import type { ReadonlyColumn } from '../../trace/column';
import type { Entries } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { NO_PEAK, type Peak } from './gauge';

/** State grows only where an entry opens, so only those frames are looked at. */
function peakOf(logs: readonly Entries[]): Peak {
  const inOrder = (columnOf: (log: Entries) => ReadonlyColumn): Int32Array => {
    const frames = new Int32Array(logs.reduce((sum, log) => sum + columnOf(log).length, 0));
    let at = 0;
    for (const column of logs.map(columnOf)) {
      frames.set(column.view(), at);
      at += column.length;
    }
    return logs.length > 1 ? frames.sort() : frames;
  };
  const [opened, closed] = [inOrder((log) => log.opened), inOrder((log) => log.closings)];
  let peak = NO_PEAK;
  for (let opens = 1, closes = 0; opens <= opened.length; opens++) {
    const frame = opened[opens - 1]!;
    while (closes < closed.length && closed[closes]! <= frame) closes++;
    if (opens - closes > peak.value) peak = { value: opens - closes, frame };
  }
  return peak;
}

const peakIn = memo((entries: Entries): Peak => peakOf([entries]));

/** The most windows and kept records that a node held at once. */
export function peakStateAt(run: Run, node: GraphNode): Peak {
  return peakIn(run.of(node).entries);
}

/** The most windows and kept records that the whole job held at once. */
export const peakStateOf = memo((run: Run): Peak => {
  const logs = run.graph.nodes.map((node) => run.of(node).entries).filter(({ length }) => length > 0);
  return logs.length === 1 ? peakIn(logs[0]!) : peakOf(logs);
});
