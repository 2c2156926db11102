import { formatDuration, MINUTE, SECOND } from '../../base/duration';
import { BadInput, type SettingPath } from '../../base/problem';
import { firstIndex } from '../../base/search';
import { asText, type Value } from '../../base/values';
import { formatNumber } from '../../base/words';
import { asPart, type Work } from '../../base/work';
import { runPipeline } from '../../engine/run';
import { ROUND_DURATIONS } from '../../input/profile';
import { window } from '../../nodes/window/type';
import { lengthOf, windowNodes } from '../../query/end-of-input';
import { isBounded } from '../../query/lanes';
import { withRunSetting, withSetting } from '../../schema/edits';
import { isA } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { Run } from '../../trace/run';
import { sourceProfile } from '../import-preview';
import type { JobContext } from '../job-context';
import { tallyOf, type Tally } from './tally';
import { batchVersion, verdictsOf } from './true-answer';

export const MAX_SWEEP_RUNS = 400;

/** A setting and the values to try. */
export interface Axis {
  /** Absent for a setting of the run. */
  node?: string;
  path: SettingPath;
  values: Value[];
}

export interface SweepPoint extends Tally {
  /** With several axes, a list. */
  value: Value;
  /** Windows whose result is not what a batch over all the rows gives. */
  wrongWindows: number;
}

export function withPoint(pipeline: Pipeline, axes: readonly Axis[], value: Value): Pipeline {
  const values = axes.length > 1 ? (value as Value[]) : [value];
  return axes.reduce(
    (edited, { node, path }, index) =>
      node === undefined
        ? withRunSetting(edited, path, values[index])
        : withSetting(edited, node, path, values[index]),
    pipeline,
  );
}

/** Runs a pipeline with every combination of the values, the last axis changing fastest. */
export function* sweep(
  { loader }: Pick<JobContext, 'loader'>,
  { pipeline, axes }: { pipeline: Pipeline; axes: Axis[] },
): Work<SweepPoint[]> {
  const runs = axes.reduce((product, { values }) => product * values.length, 1);
  if (runs > MAX_SWEEP_RUNS)
    throw new BadInput({
      message: `That is ${formatNumber(runs)} runs, and a sweep makes ${MAX_SWEEP_RUNS} at most.`,
    });
  const combinations = axes.reduce<Value[][]>(
    (heads, { values }) => heads.flatMap((head) => values.map((value) => [...head, value])),
    [[]],
  );
  const points: SweepPoint[] = [];
  let truth: { of: string; batch: Run } | undefined;
  for (const [index, values] of combinations.entries()) {
    const value = axes.length > 1 ? values : values[0]!;
    const doing = `Trying ${values.map(asText).join(' and ')}`;
    yield { doing, done: index / runs };
    const edited = withPoint(pipeline, axes, value);
    const run = yield* asPart(runPipeline(edited, loader), doing, index, runs);
    const of = JSON.stringify(batchVersion(edited));
    if (truth?.of !== of)
      truth = { of, batch: yield* asPart(runPipeline(batchVersion(edited), loader), doing, index, runs) };
    const { late, ...rest } = tallyOf(run);
    points.push({
      value,
      late,
      wrongWindows: verdictsOf(run, truth.batch).filter(({ status }) => status === 'wrong').length,
      ...rest,
    });
  }
  return points;
}

/** A setting worth sweeping, with values that span what the data calls for. */
export interface Suggestion extends Axis {
  title: string;
}

export function sweepSuggestions(run: Run): Suggestion[] {
  const worst = Math.max(
    0,
    ...[...run.sources.keys()].map(
      (index) => sourceProfile(run, run.graph.nodes[index]!.id)!.withinPartitions.delay.all,
    ),
  );
  const top = Math.max(
    firstIndex(0, ROUND_DURATIONS.length - 1, (index) => ROUND_DURATIONS[index]! >= worst),
    worst === 0 ? ROUND_DURATIONS.indexOf(10 * SECOND) : 6,
  );
  const delays = [0, ...ROUND_DURATIONS.slice(top - 5, top + 1)].map(formatDuration);
  const around = (length: number, factors: number[]): string[] =>
    factors.map((factor) => formatDuration(Math.ceil(length * factor)));
  const length = windowNodes(run).map(lengthOf).find(Number.isFinite) ?? MINUTE;
  const ofNodes = run.graph.nodes.flatMap((node): Suggestion[] => {
    const offer = (label: string, path: SettingPath, values: Value[]): Suggestion => ({
      title: `${node.name}: ${label}`,
      node: node.id,
      path,
      values,
    });
    if (isBounded(node))
      return [
        offer('delay', ['delay'], delays),
        offer('idle after', ['idleAfter'], around(length, [0.1, 0.25, 0.5, 1, 2])),
        offer('max drift', ['maxDrift'], around(length, [0.5, 1, 2, 5, 20])),
      ];
    if (node.type.name === 'dedupe') return [offer('time to live', ['ttl'], ['10s', '1m', '10m', '1h'])];
    if (node.type.name === 'join') return [offer('upper bound', ['upper'], ['10s', '30s', '1m', '5m'])];
    if (!isA(node, window) || !Number.isFinite(lengthOf(node))) return [];
    const extent = node.settings.window.kind === 'session' ? 'gap' : 'size';
    return [
      offer('allowed lateness', ['allowedLateness'], delays),
      offer(extent, ['window', extent], around(lengthOf(node), [0.25, 0.5, 1, 2, 4])),
    ];
  });
  const batched = run.graph.run.engine === 'spark' || run.graph.run.engine === 'batch';
  return batched
    ? [
        ...ofNodes,
        { title: 'Run: trigger every', path: ['every'], values: around(length, [0.1, 0.25, 0.5, 1, 2]) },
      ]
    : ofNodes;
}

/** Values as a person lists them: `0, 5s, 1m`. */
export function parseValues(text: string): Value[] {
  const read = (item: string): Value =>
    /^-?\d+(\.\d+)?$/.test(item)
      ? Number(item)
      : item === 'true' || item === 'false'
        ? item === 'true'
        : item;
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean)
    .map(read);
}
