import { everyNth, type Range } from './viewport';

/** The values at `everyNth(range, stride)`. */
export type Sampler = (range: Range, stride: number) => number[];

/** Keeps what it has read side by side: in a long run a sample's rows lie far apart, and a pan asks for them again. */
export function samplerOf(length: number, valueAt: (index: number) => number): Sampler {
  const kept = new Map<number, Float64Array>();
  return (range, stride) => {
    const values = kept.get(stride) ?? new Float64Array(Math.ceil(length / stride));
    kept.set(stride, values);
    return everyNth(range, stride).map((index) => (values[Math.floor(index / stride)] ||= valueAt(index)));
  };
}
