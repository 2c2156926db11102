import { SECOND } from '../../base/duration';
import { memo } from '../../base/memo';
import { assignerFor } from '../../nodes/window/assigners';
import { window } from '../../nodes/window/type';
import { isA, type GraphNode } from '../../schema/graph';
import type { Column } from '../../trace/column';
import type { NodeLog } from '../../trace/node-log';
import type { Run } from '../../trace/run';

export type Range = readonly [from: number, to: number];

/** A stretch of both clocks. */
export interface Viewport {
  event: Range;
  processing: Range;
}

/** A viewport on a screen, in pixels. */
export interface Lens extends Viewport {
  width: number;
  height: number;
}

export const lengthOfRange = ([from, to]: Range): number => to - from;

/** The indexes, in a log by frame, of what happened in a stretch of processing time. */
export function indexesIn({ frames }: Run, log: Column, [from, to]: Range): Range {
  return [log.countUpTo(frames.at.countUpTo(from - 1) - 1), log.countUpTo(frames.at.countUpTo(to) - 1)];
}

/** All the indexes of a range or, past `most`, an even sample of at least half that many. */
export function sampleOf(range: Range, most: number): number[] {
  return everyNth(range, strideFor(range, most));
}

/** A power of two, so that a pan keeps the same sample. */
export function strideFor([from, to]: Range, most: number): number {
  return to - from > most ? 2 ** Math.ceil(Math.log2((to - from) / most)) : 1;
}

export function everyNth([from, to]: Range, stride: number): number[] {
  const sample: number[] = [];
  for (let part = Math.floor(from / stride); part * stride < to; part++) {
    // The place within a stretch varies, or rows that take turns by key or partition would all be of one.
    const index = part * stride + Math.floor(((part * 0.618034) % 1) * stride);
    if (index >= from && index < to) sample.push(index);
  }
  return sample;
}

export interface Extent {
  /** Without event times so far off that they would squeeze the rest into a line. */
  usual: Viewport;
  whole: Viewport;
}

function padded([from, to]: Range, before: number, after: number): Range {
  const length = Math.max(to - from, SECOND);
  return [from - length * before, from + length * (1 + after)];
}

const extentIn = memo((log: NodeLog, run: Run, node: GraphNode): Extent => {
  const { records, frames } = run;
  const timeAt = (index: number): number => records.time(log.taken.record.at(index));
  const times = sampleOf([0, log.taken.frame.length], 2000)
    .map(timeAt)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const clock: Range = [frames.at.at(0), frames.at.at(frames.last)];
  const trim = times.length < 8 ? 0 : Math.ceil(times.length / 50);
  const [low, high] = [times[trim] ?? clock[0], times.at(-1 - trim) ?? clock[1]];
  const reach = 1.5 * Math.max(high - low, SECOND);

  let [first, last, least, most] = [low, high, low, high];
  for (let index = 0; index < log.taken.frame.length; index++) {
    const time = timeAt(index);
    if (time < least) least = time;
    if (time > most && time !== Infinity) most = time;
    if (time < first && time > low - reach) first = time;
    if (time > last && time < high + reach) last = time;
  }
  if (isA(node, window) && node.settings.time === 'event') {
    const assign = assignerFor(node.settings.window);
    const [start = first, end = last] = [assign(first).at(-1)?.start, assign(last)[0]?.end];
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
  return node && extentIn(run.logs[node.index]!, run, node);
}
