import { formatDuration, MINUTE } from '../../base/duration';
import { roundUp, type Candidate, type Remedy } from '../../explanation/remedy';
import { boundedClocksOf } from '../../query/lanes';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { withEach } from './edits';

// What may help when a partition, a subtask or an input is silent.

export const reachOfNode = (node: GraphNode): number => node.time.windows?.length ?? MINUTE;

export function goIdle(run: Run, node: GraphNode): Candidate[] {
  const clocks = boundedClocksOf(node).filter((clock) => clock.settings.idleAfter === undefined);
  return (clocks.length === 0 ? [] : [0.5, 2]).map((factor) => {
    const idleAfter = formatDuration(roundUp(reachOfNode(node) * factor));
    const ticking = withEach(
      run.pipeline,
      clocks.filter(({ settings }) => settings.emitEvery === 0),
      { emitEvery: undefined },
    );
    return {
      title: `Let a silent partition go idle after ${idleAfter}`,
      pipeline: withEach(ticking, clocks, { idleAfter }),
    };
  });
}

export const SILENCE_REMEDIES: Record<string, Remedy> = {
  'stalled-partition': goIdle,
};
