/** As `memo`, for many objects and a short while: it keeps them all, which spares the garbage collector much work. */
export function briefMemo<Of extends object, Result extends object>(
  compute: (of: Of) => Result,
): (of: Of) => Result {
  const results = new Map<Of, Result>();
  return (of) => {
    let result = results.get(of);
    if (!result) results.set(of, (result = compute(of)));
    return result;
  };
}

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
