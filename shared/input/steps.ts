import type { Work } from '../base/work';
import { ROWS_PER_STEP } from './limits';

/** Covers `0..length` in short ranges with a pause after each. Hot loops run faster outside a generator. */
export function* inSteps(
  doing: string,
  length: number,
  step: (from: number, to: number) => void,
): Work<void> {
  for (let from = 0; from < length; from += ROWS_PER_STEP) {
    if (from > 0) yield { doing, done: from / length };
    step(from, Math.min(length, from + ROWS_PER_STEP));
  }
}

/** Up to `most` indexes spread evenly over `0..length`, so that a large table is judged in constant time. */
export function spread(length: number, most: number): number[] {
  const size = Math.min(length, most);
  return Array.from({ length: size }, (_, i) => Math.floor((i * length) / size));
}

export function median(values: readonly number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** `rows` by their times, equal ones staying in order. It may reuse `rows`. */
export function* sortByTime(rows: Uint32Array, times: Float64Array): Work<Uint32Array> {
  if (isSorted(rows, times)) return rows;
  let from: Uint32Array = rows;
  let to: Uint32Array = new Uint32Array(rows.length);
  let sincePause = 0;
  for (let width = 1; width < rows.length; width *= 2) {
    for (let start = 0; start < rows.length; start += 2 * width) {
      const end = Math.min(start + 2 * width, rows.length);
      merge(from, to, times, start, Math.min(start + width, end), end);
      sincePause += end - start;
      if (sincePause < 16 * ROWS_PER_STEP) continue;
      sincePause = 0;
      yield { doing: 'Sorting by arrival', done: Math.log2(width) / Math.log2(rows.length) };
    }
    [from, to] = [to, from];
  }
  return from;
}

function isSorted(rows: Uint32Array, times: Float64Array): boolean {
  for (let i = 1; i < rows.length; i++) if (times[rows[i]!]! < times[rows[i - 1]!]!) return false;
  return true;
}

function merge(
  from: Uint32Array,
  to: Uint32Array,
  times: Float64Array,
  start: number,
  middle: number,
  end: number,
): void {
  for (let i = start, left = start, right = middle; i < end; i++) {
    const takeLeft = right === end || (left < middle && times[from[left]!]! <= times[from[right]!]!);
    to[i] = from[takeLeft ? left++ : right++]!;
  }
}

/** The index of the first item of `sorted` that is at least `wanted`; its length if there is none. */
export function firstAtLeast(sorted: ArrayLike<number>, wanted: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
