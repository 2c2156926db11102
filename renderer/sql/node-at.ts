import type { TextRange } from '../../shared/base/problem';

/** The node with the smallest stretch of SQL around an offset. Of two that share it, the later does the work. */
export function nodeAt(
  ranges: ReadonlyMap<string, readonly TextRange[]>,
  offset: number,
): string | undefined {
  const around = [...ranges].flatMap(([id, own]) =>
    own
      .filter(({ from, to }) => from <= offset && offset <= to)
      .map(({ from, to }) => ({ id, size: to - from })),
  );
  return around.toSorted((a, b) => b.size - a.size).at(-1)?.id;
}
