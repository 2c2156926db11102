/** The first index in `[from, to)` that passes a test which, once true, stays true; `to` if none does. */
export function firstIndex(from: number, to: number, passes: (index: number) => boolean): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (passes(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}
