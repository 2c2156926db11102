import { formatDuration, MINUTE, SECOND } from '../../base/duration';
import { BadInput, type SettingPath } from '../../base/problem';
import { firstIndex } from '../../base/search';
import { asText, type Value } from '../../base/values';
import { formatNumber } from '../../base/words';
import { ready, saying, type Work } from '../../base/work';
import { runPipeline, type Detail } from '../../engine/run';
import { multiplesOf } from '../../explanation/advisor';
import { ttlSweeps } from '../../explanation/forgetting';
import type { Loader } from '../../input/loader';
import { ROUND_DURATIONS } from '../../input/profile';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import { isBounded } from '../../nodes/watermark/type';
import { holdsWindows, timesToLiveOf } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { runsInBatches } from '../../schema/run-settings';
import type { Run } from '../../trace/reader/run';
import { sourceProfile } from '../import-preview';
import type { JobContext } from '../job-context';
import { atLeast } from '../least-detail';
import { rerun, type Reruns } from '../reruns';
import { EVERY_NODE, withPoint, type Axis } from './axes';
import { tallyOf, type Tally } from './tally';
import { batchVersion } from './true-answer';
import { forgets, withoutTtl, wrongRowsOf } from './without-ttl';
import { wrongWindowsOf } from './wrong-windows';

export const MAX_SWEEP_RUNS = 400;

export interface SweepPoint extends Tally {
  /** With several axes, a list. */
  value: Value;
  /** Windows whose result is not what a batch over all the rows gives. */
  wrongWindows: number;
  /** Set if the job has none, so that the figure above says nothing. */
  noWindows?: true;
  /** With a time to live: the rows of the sinks' last tables that differ from those of a job that forgets nothing. */
  wrongRows?: number;
  /** Set if a restart loop cut its run off, so that the other figures are of a part of the rows. */
  restartLoop?: true;
}

/** Runs a yardstick for its results, unless it is the same as the one before. */
function lastRun(loader: Loader): (pipeline: Pipeline) => Work<Run> {
  let last: { of: string; run: Run } | undefined;
  return function* (pipeline) {
    const of = JSON.stringify(pipeline);
    if (last?.of !== of) last = { of, run: yield* runPipeline(pipeline, loader, 'results') };
    return last.run;
  };
}

interface Sweep {
  pipeline: Pipeline;
  axes: Axis[];
}

/** Every combination of the values, the last axis changing fastest. With several axes, each is a list. */
function valuesOf(axes: readonly Axis[]): Value[] {
  const combinations = axes.reduce<Value[][]>(
    (heads, { values }) => heads.flatMap((head) => values.map((value) => [...head, value])),
    [[]],
  );
  return axes.length > 1 ? combinations : combinations.map(([value]) => value!);
}

export const SWEEP: Reruns<Sweep, SweepPoint> = {
  kind: 'sweep',
  parts(loader, { pipeline, axes }) {
    const [batchFor, unlimitedFor] = [lastRun(loader), lastRun(loader)];
    // A few jobs are weighed by their records too, such as those whose panes discard.
    const briefly = atLeast('results');
    const pointAt = (value: Value): Work<SweepPoint> => briefly((detail) => measure(value, detail));
    function* measure(value: Value, detail: Detail): Work<SweepPoint> {
      const edited = withPoint(pipeline, axes, value);
      const run = yield* runPipeline(edited, loader, detail);
      const batch = yield* batchFor(batchVersion(edited));
      const unlimited = forgets(run) && (yield* unlimitedFor(withoutTtl(run)));
      const { late, ...rest } = tallyOf(run);
      return {
        value,
        late,
        wrongWindows: wrongWindowsOf(run, batch),
        ...(!run.graph.nodes.some(holdsWindows) && { noWindows: true }),
        ...(unlimited && { wrongRows: wrongRowsOf(run, unlimited) }),
        ...rest,
        ...(run.loop && { restartLoop: true }),
      };
    }
    const words = (value: Value): string =>
      (axes.length > 1 ? (value as Value[]) : [value]).map(asText).join(' and ');
    return ready(valuesOf(axes).map((value) => () => saying(`Trying ${words(value)}`, pointAt(value))));
  },
};

/** Runs a pipeline with every combination of the values. */
export function* sweep(
  { loader }: Pick<JobContext, 'loader'>,
  { pipeline, axes }: Sweep,
): Work<SweepPoint[]> {
  const runs = axes.reduce((product, { values }) => product * values.length, 1);
  if (runs > MAX_SWEEP_RUNS)
    throw new BadInput({
      message: `That is ${formatNumber(runs)} runs, and a sweep makes ${MAX_SWEEP_RUNS} at most.`,
    });
  if (runs === 0) return [];
  const first = withPoint(pipeline, axes, valuesOf(axes)[0]!);
  return yield* rerun(SWEEP, { pipeline, axes }, { loader, pipeline: first, runs });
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

  const length = run.graph.nodes.map(({ time }) => time.windows?.length).find(Number.isFinite) ?? MINUTE;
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
        offer('idle after', ['idleAfter'], multiplesOf(length, [0.1, 0.25, 0.5, 1, 2])),
        offer('max drift', ['maxDrift'], multiplesOf(length, [0.5, 1, 2, 5, 20])),
      ];
    const own = statefulBehaviourOf(node)?.advisor.sweeps(node, delays) ?? [];
    return own.map(({ label, path, values }) => offer(label, path, values));
  });
  const [first, ...others] = run.graph.nodes.filter((node) => timesToLiveOf(node)[0] !== undefined);
  for (const { path, values } of others.length > 0 ? ttlSweeps(first!) : [])
    ofNodes.unshift({ title: 'Every time to live', node: EVERY_NODE, path, values });
  const batched = runsInBatches(run.graph.run.engine);
  return batched
    ? [
        ...ofNodes,
        { title: 'Run: trigger every', path: ['every'], values: multiplesOf(length, [0.1, 0.25, 0.5, 1, 2]) },
      ]
    : ofNodes;
}
