import { roughDuration } from '../../base/duration';
import { memo } from '../../base/memo';
import { count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { downstreamOf, type GraphNode } from '../../schema/graph';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { heldShareOf } from '../health/backpressure';
import { paceOf, slowestOf } from '../health/bottleneck';
import { consumerLagOf } from '../health/consumer-lag';

/** The last frame of a source's longest wait for room, but for its end. */
function longestWait(run: Run, source: GraphNode): number {
  const { from, to } = run.of(source).stalls;
  let longest = 0;
  for (let stall = 1; stall < from.length; stall++)
    if (to.at(stall) - from.at(stall) > to.at(longest) - from.at(longest)) longest = stall;
  return run.frames.upTo(to.at(longest) - 1);
}

/** It is about the slow node, and is told once for each: of the source that waited for it the most. */
export const backpressure: Detector = memo((run: Run) => {
  const held = run.sourceNodes
    .map((source) => ({ source, share: heldShareOf(run, source) }))
    .filter(({ share }) => share > 1 / 2)
    .sort((a, b) => b.share - a.share);
  const findings = held.map(({ source, share }) => {
    const frame = longestWait(run, source);
    const { started, crashed } = run.attemptAt(frame);
    const slow = slowestOf(run, downstreamOf(source), [started, Math.min(crashed, run.frames.last)]);
    const { records, time } = consumerLagOf(run, source);
    const behind =
      records.peak.value > 0
        ? ` and fell up to ${count(records.peak.value, 'row')} and ${roughDuration(time.peak.value)} behind`
        : '';
    const handled = run.of(slow).received.frame.countUpTo(frame);
    const mark = handled > 0 ? markOf(run.of(slow).reception(handled - 1)) : undefined;
    return {
      code: 'backpressure',
      severity: 'warning',
      node: slow.id,
      message: `${source.name} was held back for ${Math.round(100 * share)}% of the run${behind}: ${paceOf(run, slow, frame)}.`,
      frame: mark?.frame ?? frame,
      mark,
    } as const;
  });
  return findings.filter(({ node }, index) => findings.findIndex((first) => first.node === node) === index);
});
