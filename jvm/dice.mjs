/** Seeded draws, the same on every machine. */
export function dice(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
  return { below, pick: (...items) => items[below(items.length)] };
}
