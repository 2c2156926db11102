import { firstIndex } from '../../base/search';
import type { ReadonlyColumn } from '../../trace/column';
import type { Run } from '../../trace/reader/run';

export type Range = readonly [from: number, to: number];

/** An event time and a processing time. */
export interface Spot {
  time: number;
  at: number;
}

export type View = 'two-clocks' | 'delay';

/** Event time across, processing time up. */
export interface TwoClocks {
  event: Range;
  processing: Range;
}

/** Processing time across, delay up. */
export interface Delays {
  delay: DelayAxis;
  processing: Range;
}

/** A log scale that turns linear near its origin, so that no delay and a negative one have their places. */
export interface DelayAxis {
  range: Range;
  /** Zero, unless all delays are much alike, as when two clocks disagree. It then counts from the least of them. */
  origin: number;
  /** How far from the origin it turns, below and above. */
  knees: readonly [below: number, above: number];
}

export type Viewport = TwoClocks | Delays;

/** A viewport on a screen, in pixels. */
export type Lens<Of extends Viewport = Viewport> = Of & { width: number; height: number };

export const showsDelay = (viewport: Viewport): viewport is Delays => 'delay' in viewport;

export const lengthOfRange = ([from, to]: Range): number => to - from;
export const isWithin = (value: number, [from, to]: Range): boolean => value >= from && value <= to;

/** Whether a row of that event time has a place, given that it came at a processing time in view. */
export const isInView = (time: number, viewport: Viewport): boolean =>
  showsDelay(viewport) ? Number.isFinite(time) : isWithin(time, viewport.event);

/** The processing times of the first and the last frame. */
export const clockRangeOf = ({ frames }: Run): Range => [frames.at.at(0), frames.at.at(frames.last)];

/** How many pixels the processing time in view spans. */
export const pixelsOfClock = (lens: Lens): number => (showsDelay(lens) ? lens.width : lens.height);

/** The indexes, in a log by frame, of what happened in a stretch of processing time. */
export function indexesIn({ frames }: Run, log: ReadonlyColumn, [from, to]: Range): Range {
  return [countBefore(frames, log, from), log.countUpTo(frames.at.countUpTo(to) - 1)];
}

/** How much of a log by frame lies before a processing time. */
export function countBefore(frames: Run['frames'], log: ReadonlyColumn, at: number): number {
  return log.countUpTo(firstIndex(0, frames.at.length, (frame) => frames.at.at(frame) >= at) - 1);
}

/** A log's indexes in view, cut into slices of processing time that are at most `pixels` wide. A pan keeps the cuts. */
export function slicesIn(run: Run, log: ReadonlyColumn, lens: Lens, pixels: number): Range[] {
  const step = 2 ** Math.floor(Math.log2((pixels * lengthOfRange(lens.processing)) / pixelsOfClock(lens)));
  const [first, end] = indexesIn(run, log, lens.processing);
  const sliceOf = (index: number): number => Math.floor(run.frames.at.at(log.at(index)) / step);
  const slices: Range[] = [];
  for (let from = first; from < end; from = slices.at(-1)![1]) {
    const slice = sliceOf(from);
    let reach = 1;
    while (from + reach < end && sliceOf(from + reach) === slice) reach *= 2;
    const isPast = (index: number): boolean => sliceOf(index) > slice;
    slices.push([from, firstIndex(from + 1 + (reach >> 1), Math.min(end, from + reach), isPast)]);
  }
  return slices;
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
