import type { Progress } from '../base/work';
import type { RunInput } from '../trace/run-input';

/** How far the clock has come from the first arrival to the last. */
export function progressAt({ arrivals: [first, last] }: RunInput, now: number): Progress {
  return { doing: 'Running', done: Math.min(1, Math.max(0, now - first) / (last - first || 1)) };
}
