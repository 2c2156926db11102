import { diffArrays } from 'diff';
import { masked } from '../graph/secrets';

export interface DiffLine {
  change: '+' | '-' | ' ';
  /** Counted from 1: in the new script for a line that is added, else in the old. */
  line: number;
  text: string;
}

/** The lines in which two scripts differ, with no secret in them. */
export function scriptDiff(before: string, after: string): DiffLine[] {
  const [was, is] = [before, after].map((script) => masked(script).split(/\r\n?|\n/));
  const next = { '-': 1, '+': 1 };
  return diffArrays(was!, is!).flatMap(({ added, removed, value }) => {
    const change = added ? '+' : '-';
    const lines = value.map((text, index): DiffLine => ({ change, line: next[change] + index, text }));
    if (!added) next['-'] += value.length;
    if (!removed) next['+'] += value.length;
    return added || removed ? lines : [];
  });
}
