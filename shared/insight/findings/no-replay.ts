import { count, list } from '../../base/words';
import { failureAt } from '../../explanation/failure-words';
import type { Detector } from '../../explanation/finding';
import { sink } from '../../nodes/sink/type';
import { source } from '../../nodes/source/type';
import { SourceProgress } from '../../query/source-progress';
import { downstreamOf, isA } from '../../schema/graph';

export const noReplay: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    if (!isA(node, source) || node.settings.replayable) return [];
    const sinks = downstreamOf(node).flatMap((each) => (isA(each, sink) ? each.name : []));
    const verdict = `${node.name} cannot rewind, so nothing ${sinks.length > 0 ? `that reaches ${list(sinks, 'or', 3)}` : 'after it'} is exactly-once`;
    const finding = { code: 'no-replay', severity: 'warning', node: node.id } as const;

    const progress = new SourceProgress(run, node);
    for (const [index, { restored }] of run.attempts.entries()) {
      const skipped = progress.resumedAt[index]! - progress.savedBy(restored);
      if (skipped === 0) continue;
      const frame = run.attempts[index - 1]!.crashed;
      const message = `${verdict}: after ${failureAt(run, frame)} it went on past ${count(skipped, 'row')} that no checkpoint had covered.`;
      return { ...finding, message, frame };
    }
    return {
      ...finding,
      message: `${verdict}: a crash would lose the rows read since the last checkpoint, and those that arrive while the job is down.`,
    };
  });
