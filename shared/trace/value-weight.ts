import { memo } from '../base/memo';
import type { Value } from '../base/values';

/** A list may hold the same value many times over, so each is weighed once. */
const ofParts: (whole: object) => number = memo((whole: object): number =>
  Object.values(whole as Record<string, Value>).reduce((sum: number, part) => sum + weightOf(part), 1),
);

/** How many characters and items a value has, when it is written out. */
export function weightOf(value: Value): number {
  if (typeof value === 'string') return value.length + 1;
  return typeof value === 'object' && value !== null ? ofParts(value) : 1;
}
