import { groupBy } from '../../base/group-by';
import { BadInput, describeProblem, type Problem } from '../../base/problem';
import { compareValues } from '../../base/values';
import { asPart, type Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { setAsideNames } from '../../engine/set-aside';
import { problemInWords } from '../../graph/problem-words';
import type { Pipeline } from '../../schema/pipeline';
import { Run } from '../../trace/reader/run';
import { peakStateOf } from '../health/peak-state';
import type { JobContext } from '../job-context';
import { finalValue, resultsOf, type Result, type Results } from './results';
import type { Said } from './versions';

/** Of those that differ, and of those that do not. */
const MOST_ROWS = 10_000;

/** A pipeline to compare. Its run is held under the ticket, for the screen to draw. */
export interface Contender {
  title: string;
  ticket: number;
  pipeline: Pipeline;
}

export interface Score {
  results: number;
  late: number;
  /** On average, from the newest row in a result until it shows. Null with no result. */
  latency: number | null;
  recordsRead: number;
  peakState: number;
  /** The settings that its engine has no use for. */
  setAside: string[];
}

export interface Side extends Omit<Contender, 'pipeline'> {
  score?: Score;
  /** Why it does not run. */
  refusal?: string;
  /** What the command line says in place of these, naming settings as the file does. */
  inFile: { setAside?: string[]; refusal?: string };
}

export interface ComparedRow {
  sink: string;
  name: string;
  differs: boolean;
  /** For each side that ran, its last word; null if it has none. */
  cells: ((Said & { at: number; latency: number }) | null)[];
}

export interface Comparison {
  sides: Side[];
  results: number;
  differing: number;
  rows: ComparedRow[];
}

export function scoreOf(run: Run): Score {
  const results = [...resultsOf(run).values()].filter((result) => finalValue(result) !== undefined);
  const waits = results.map(({ latency }) => latency).filter(Number.isFinite);
  return {
    results: results.length,
    late: run.droppedLate,
    latency: waits.length === 0 ? null : Math.round(waits.reduce((sum, each) => sum + each) / waits.length),
    recordsRead: run.recordsRead,
    peakState: peakStateOf(run).value,
    setAside: setAsideNames(run.graph).onScreen,
  };
}

/** Lines up the results of several runs. `more` adds to a row. */
export function lineUp<More extends object>(
  all: readonly Results[],
  more: (found: (Result | undefined)[]) => More,
): Omit<Comparison, 'sides' | 'rows'> & { rows: (ComparedRow & More)[] } {
  const ids = new Set(all.flatMap((results) => [...results.keys()]));
  const lined = [...ids]
    .map((id) => all.map((results) => results.get(id)))
    .filter((found) => found.some((result) => finalValue(result) !== undefined));
  const first = (found: (Result | undefined)[]): Result => found.find(Boolean)!;
  const differs = (found: (Result | undefined)[]): boolean => new Set(found.map(finalValue)).size > 1;
  lined.sort((a, b) => first(a).end - first(b).end || compareValues(first(a).name, first(b).name));
  const groups = groupBy(lined, differs);
  const rows = [true, false]
    .flatMap((kind) => groups.get(kind)?.slice(0, MOST_ROWS) ?? [])
    .map((found) => ({
      sink: first(found).sink,
      name: first(found).name,
      differs: differs(found),
      cells: found.map((result) =>
        finalValue(result) === undefined
          ? null
          : {
              value: finalValue(result)!,
              words: result!.versions.at(-1)!.words,
              at: result!.versions[0]!.at,
              latency: result!.latency,
            },
      ),
      ...more(found),
    }));
  return { results: lined.length, differing: groups.get(true)?.length ?? 0, rows };
}

/** Sets runs, or the problems that stopped them, side by side. */
export function comparisonOf(
  entrants: readonly (Omit<Contender, 'pipeline'> & { pipeline?: Pipeline; run: Run | Problem })[],
): Comparison {
  const sides = entrants.map(({ title, ticket, pipeline, run }) => ({
    title,
    ticket,
    ...(run instanceof Run
      ? { score: scoreOf(run), inFile: { setAside: setAsideNames(run.graph).inFile } }
      : { refusal: problemInWords(run, pipeline), inFile: { refusal: describeProblem(run) } }),
  }));
  return {
    sides,
    ...lineUp(
      entrants.flatMap(({ run }) => (run instanceof Run ? [resultsOf(run)] : [])),
      () => ({}),
    ),
  };
}

export function* compare(context: JobContext, contenders: Contender[]): Work<Comparison> {
  const entrants = [];
  for (const [index, { title, ticket, pipeline }] of contenders.entries()) {
    try {
      entrants.push({
        title,
        ticket,
        run:
          context.run(ticket) ??
          (yield* asPart(
            runPipeline(pipeline, context.loader),
            `Running ${title}`,
            index,
            contenders.length,
          )),
      });
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      entrants.push({ title, ticket, pipeline, run: error.problem });
    }
  }
  context.hold(new Map(entrants.flatMap(({ ticket, run }) => (run instanceof Run ? [[ticket, run]] : []))));
  return comparisonOf(entrants);
}

/** The totals alone, with no run held. */
export function* scores(context: JobContext, contenders: Contender[]): Work<Side[]> {
  return (yield* compare({ ...context, hold: () => {} }, contenders)).sides;
}
