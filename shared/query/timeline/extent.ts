import { SECOND } from '../../base/duration';
import { memo } from '../../base/memo';
import { windowExplainerOf } from '../../nodes/behaviours';
import { isWatermarkDriven, type GraphNode } from '../../schema/graph';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { delayAxisOf } from './delay-axis';
import {
  clockRangeOf,
  indexesIn,
  lengthOfRange,
  sampleOf,
  type Delays,
  type Range,
  type TwoClocks,
} from './viewport';

export interface Extent {
  /** Without event times so far off that they would squeeze the rest into a line. */
  usual: TwoClocks;
  whole: TwoClocks;
  /** The Delay view of the whole run. */
  delays: Delays;
}

function padded([from, to]: Range, before: number, after: number): Range {
  const length = Math.max(to - from, SECOND);
  return [from - length * before, from + length * (1 + after)];
}

/** The event times of most of some receptions. */
function bulkOf(run: Run, { received }: NodeReader, range: Range): Range | undefined {
  const times = sampleOf(range, 2000)
    .map((index) => run.records.time(received.record.at(index)))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const trim = times.length < 8 ? 0 : Math.ceil(times.length / 50);
  return times.length > 0 ? [times[trim]!, times.at(-1 - trim)!] : undefined;
}

const extentIn = memo((log: NodeReader, run: Run, node: GraphNode): Extent => {
  const { records } = run;
  const timeAt = (index: number): number => records.time(log.received.record.at(index));
  const clock = clockRangeOf(run);
  const [low, high] = bulkOf(run, log, [0, log.received.length]) ?? clock;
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
    delays: { delay: delayAxisOf(run, node), processing: padded(clock, 0.015, 0.015) },
  };
});

/** Undefined for a node that this run does not have. */
export function extentOf(run: Run, id: string): Extent | undefined {
  const node = run.node(id);
  return node && extentIn(run.of(node), run, node);
}

/** The event times to show with a stretch of processing time: those of the rows that came in it, or last before it. */
export function eventTimesIn(run: Run, { node: id, processing }: { node: string; processing: Range }): Range {
  const node = run.node(id);
  const [from, to] = node ? indexesIn(run, run.of(node).received.frame, processing) : [0, 0];
  const [low, high] =
    (node && bulkOf(run, run.of(node), [Math.max(0, Math.min(from, to - 1)), to])) ?? processing;
  const margin = Math.max((high - low) / 12, (lengthOfRange(processing) / 10 - (high - low)) / 2);
  return [low - margin, high + margin];
}
