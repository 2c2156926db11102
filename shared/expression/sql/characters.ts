// Flink counts text by code points, and JavaScript by UTF-16 units.

const SURROGATE = /[\uD800-\uDFFF]/;

/** Something with a `length` and a `slice` by code points. */
function characters(text: string): string | string[] {
  return SURROGATE.test(text) ? Array.from(text) : text;
}

export function characterCount(text: string): number {
  return characters(text).length;
}

export function sliceCharacters(text: string, from: number, to?: number): string {
  const part = characters(text).slice(from, to);
  return typeof part === 'string' ? part : part.join('');
}

export const reversed = (text: string): string => Array.from(text).toReversed().join('');
