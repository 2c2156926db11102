import { groupBy } from '../../base/group-by';
import type { Sentence } from '../../base/sentence';
import { compareValues } from '../../base/values';
import type { Work } from '../../base/work';
import type { Mark } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { causesOf, type Party } from './causes';
import { finalValue, settled, type Result, type Results, type Timing } from './results';
import type { Said } from './versions';

/** Of those that differ, and of those that do not. */
const MOST_ROWS = 10_000;
const ROWS_PER_PAUSE = 20;

/** A run that the host holds, as the screen names it. */
export interface NamedRun {
  ticket: number;
  title: string;
}

export interface Cause {
  /** The titles of the sides on which it happened; none if Tidemark cannot tell. */
  sides: string[];
  sentence: Sentence;
  /** What to ask Why about, and in which run. */
  why: NamedRun & { mark: Mark; frame: number };
}

export interface ComparedRow {
  sink: string;
  name: string;
  differs: boolean;
  /** For each side that ran, its last word and when it came to that; null if it has none. */
  cells: ((Said & Timing) | null)[];
  /** None unless it differs. */
  causes: Cause[];
}

export interface LinedUp<More = unknown> {
  results: number;
  differing: number;
  rows: (ComparedRow & More)[];
}

type Found = (Result | undefined)[];

const first = (found: Found): Result => found.find(Boolean)!;
const differs = (found: Found): boolean => new Set(found.map(finalValue)).size > 1;

function cellOf(result: Result | undefined): ComparedRow['cells'][number] {
  const { value, words } = result?.versions.at(-1) ?? {};
  return value === undefined ? null : { value, words, ...settled(result!) };
}

/** Lines up the results of several sides, and finds why they differ. `more` adds to a row. */
export function* lineUp<More extends object>(
  sides: readonly (Party & { results: Results })[],
  names: ReadonlyMap<Run, NamedRun>,
  more: (found: Found) => More,
): Work<LinedUp<More>> {
  const ids = new Set(sides.flatMap(({ results }) => [...results.keys()]));
  const lined = [...ids]
    .map((id) => sides.map(({ results }) => results.get(id)))
    .filter((found) => found.some((result) => finalValue(result) !== undefined));
  lined.sort((a, b) => first(a).end - first(b).end || compareValues(first(a).name, first(b).name));
  const groups = groupBy(lined, differs);
  const listed = [true, false].flatMap((kind) => groups.get(kind)?.slice(0, MOST_ROWS) ?? []);
  const rows: LinedUp<More>['rows'] = [];
  for (const found of listed) {
    if (rows.length % ROWS_PER_PAUSE === 0)
      yield { doing: 'Finding causes', done: rows.length / listed.length };
    const causes = (differs(found) ? causesOf(sides, found) : []).map(({ run, mark, ...cause }) => ({
      ...cause,
      why: { ...names.get(run)!, mark, frame: run.frames.last },
    }));
    const { sink, name } = first(found);
    rows.push({ sink, name, differs: differs(found), cells: found.map(cellOf), causes, ...more(found) });
  }
  return { results: lined.length, differing: groups.get(true)?.length ?? 0, rows };
}
