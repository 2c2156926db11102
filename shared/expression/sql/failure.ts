/** Flink's job would fail on this value. The message is whole sentences: the cause, and the cure if there is one. */
export class JobFailure extends Error {}

/** Flink would go on, and Tidemark cannot. The message is a noun phrase. */
export class LimitReached extends Error {}

/** A small expression can ask for more text than there is memory for. */
export const MAX_TEXT_LENGTH = 1_000_000;

/** To be called before text of that length is made. */
export function checkLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw new LimitReached('text or a list longer than 1,000,000');
}

export function joinWithin(texts: readonly string[], separator: string): string {
  checkLength(texts.reduce((length, text) => length + text.length + separator.length, 0));
  return texts.join(separator);
}

/** Null where Flink's job would fail. */
export function orNull<In, Out>(compute: (value: In) => Out): (value: In) => Out | null {
  return (value) => {
    try {
      return compute(value);
    } catch (error) {
      if (error instanceof JobFailure) return null;
      throw error;
    }
  };
}
