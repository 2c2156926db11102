import type { ReadonlyColumn } from '../../trace/column';
import type { Run } from '../../trace/reader/run';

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
export function indexesIn({ frames }: Run, log: ReadonlyColumn, [from, to]: Range): Range {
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
