/** Remembers what is computed from an object that no longer changes, for as long as that object lives. */
export function memo<Of extends object, Rest extends unknown[], Result>(
  compute: (of: Of, ...rest: Rest) => Result,
): (of: Of, ...rest: Rest) => Result {
  const results = new WeakMap<Of, Result>();
  return (of, ...rest) => {
    if (!results.has(of)) results.set(of, compute(of, ...rest));
    return results.get(of)!;
  };
}
