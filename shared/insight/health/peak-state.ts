import { memo } from '../../base/memo';
import type { GraphNode } from '../../schema/graph';
import type { Entries } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { NO_PEAK, type Peak } from './gauge';

function peakOf(logs: readonly Entries[], lastFrame: number): Peak {
  const changes = new Int32Array(lastFrame + 1);
  for (const { opened, closings } of logs) {
    for (const frame of opened.view()) changes[frame]!++;
    for (const frame of closings.view()) changes[frame]!--;
  }
  let peak = NO_PEAK;
  for (let frame = 0, held = 0; frame <= lastFrame; frame++) {
    held += changes[frame]!;
    if (held > peak.value) peak = { value: held, frame };
  }
  return peak;
}

const peakIn = memo((entries: Entries, run: Run): Peak =>
  entries.length === 0 ? NO_PEAK : peakOf([entries], run.frames.last),
);

/** The most windows and kept records that a node held at once. */
export function peakStateAt(run: Run, node: GraphNode): Peak {
  return peakIn(run.of(node).entries, run);
}

/** The most windows and kept records that the whole job held at once. */
export const peakStateOf = memo((run: Run): Peak =>
  peakOf(
    run.graph.nodes.map((node) => run.of(node).entries),
    run.frames.last,
  ),
);
