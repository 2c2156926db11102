import { formatDuration } from '../../base/duration';
import { count, formatNumber } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { loopVerdict } from '../../explanation/failure-words';
import { stuckAt } from '../../query/barriers';
import type { GraphNode } from '../../schema/graph';
import type { Run } from '../../trace/reader/run';
import { paceOf, slowestOf } from '../health/bottleneck';
import { checkpointMetricsOf } from '../metrics';

/** The timeout that ended the run, else the first to restart the job, else the first; and the node that it waited for. */
export function tellingTimeout(run: Run): { checkpoint: number; slow: GraphNode } | undefined {
  const checkpoint = run.loop
    ? run.frames.subject.at(run.frames.last)
    : (run.failedAttempts[0]?.failedCheckpoint ??
      run.checkpoints.findIndex(({ outcome }) => outcome === 'timed-out'));
  if (checkpoint < 0) return undefined;
  const { started, ended } = run.checkpoints[checkpoint]!;
  const stuck = stuckAt(run, checkpoint);
  // An unaligned barrier waits for no queue, so how busy the other nodes were says nothing.
  const suspects = run.graph.run.unaligned
    ? stuck
    : run.graph.nodes.filter(({ inputs }) => inputs.length > 0);
  const serving = suspects.filter(
    (node) => stuck.includes(node) || node.inputs.some((edge) => run.queuedAt(edge, ended) > 0),
  );
  return { checkpoint, slow: slowestOf(run, suspects, [started, ended], serving) };
}

export const checkpointsFail: Detector = (run) => {
  const timeout = tellingTimeout(run);
  if (!timeout) return [];
  const { checkpoint, slow } = timeout;
  const { checkpointTimeout, unaligned } = run.graph.run;
  const { timedOut, restarts } = checkpointMetricsOf(run);
  const { ended } = run.checkpoints[checkpoint]!;
  const failed = `${formatNumber(timedOut)} of ${count(run.checkpoints.at(-1)!.number, 'checkpoint')} timed out after ${formatDuration(checkpointTimeout)}`;
  const cause = unaligned
    ? `even an unaligned barrier waits for the record in hand, and ${slow.name} takes ${formatDuration(slow.cost)} a record`
    : `barriers wait behind the queued records, and ${paceOf(run, slow, ended)}`;
  const restarted =
    restarts === 0 ? '' : `, which restarted the job ${restarts === 1 ? 'once' : count(restarts, 'time')}`;
  return [
    {
      code: 'checkpoints-fail',
      severity: run.loop ? 'error' : 'warning',
      node: slow.id,
      message: run.loop
        ? `The run ends in a restart loop: ${loopVerdict(run.loop)}; ${failed}, because ${cause}.`
        : `${failed}${restarted}: ${cause}.`,
      frame: ended,
      mark: { kind: 'checkpoint', checkpoint },
      amount: timedOut,
    },
  ];
};
