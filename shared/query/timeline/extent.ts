import { SECOND } from '../../base/duration';
import { memo } from '../../base/memo';
import { windowExplainerOf } from '../../nodes/behaviours';
import { isWatermarkDriven, type GraphNode } from '../../schema/graph';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { sampleOf, type Range, type Viewport } from './viewport';

export interface Extent {
  /** Without event times so far off that they would squeeze the rest into a line. */
  usual: Viewport;
  whole: Viewport;
}

function padded([from, to]: Range, before: number, after: number): Range {
  const length = Math.max(to - from, SECOND);
  return [from - length * before, from + length * (1 + after)];
}

const extentIn = memo((log: NodeReader, run: Run, node: GraphNode): Extent => {
  const { records, frames } = run;
  const timeAt = (index: number): number => records.time(log.received.record.at(index));
  const times = sampleOf([0, log.received.length], 2000)
    .map(timeAt)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const clock: Range = [frames.at.at(0), frames.at.at(frames.last)];
  const trim = times.length < 8 ? 0 : Math.ceil(times.length / 50);
  const [low, high] = [times[trim] ?? clock[0], times.at(-1 - trim) ?? clock[1]];
  const reach = 1.5 * Math.max(high - low, SECOND);

  let [first, last, least, most] = [low, high, low, high];
  for (let index = 0; index < log.received.length; index++) {
    const time = timeAt(index);
    if (time < least) least = time;
    if (time > most && time !== Infinity) most = time;
    if (time < first && time > low - reach) first = time;
    if (time > last && time < high + reach) last = time;
  }
  if (isWatermarkDriven(node)) {
    const { start, end } = windowExplainerOf(node).extent(node, first, last);
    if (end - start < 20 * Math.max(last - first, SECOND)) [first, last] = [start, end];
  }
  const processing = padded(clock, 0.05, 0.07);
  return {
    usual: { event: padded([first, last], 0.02, 0.02), processing },
    whole: { event: padded([Math.min(least, first), Math.max(most, last)], 0.02, 0.02), processing },
  };
});

/** Undefined for a node that this run does not have. */
export function extentOf(run: Run, id: string): Extent | undefined {
  const node = run.node(id);
  return node && extentIn(run.of(node), run, node);
}
