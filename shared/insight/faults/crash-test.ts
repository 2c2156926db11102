import { SECOND } from '../../base/duration';
import { groupBy } from '../../base/group-by';
import { BadInput } from '../../base/problem';
import type { Parts } from '../../base/threads';
import { formatNumber } from '../../base/words';
import { asPart, saying, type Work } from '../../base/work';
import { Trunk } from '../../engine/flink/trunk';
import { prepareRun, runPipeline } from '../../engine/run';
import { loopProblem } from '../../explanation/failure-words';
import type { Loader } from '../../input/loader';
import { idFieldsOf, waitsForCommit, type SinkSettings } from '../../nodes/sink/type';
import type { GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { Run } from '../../trace/reader/run';
import type { JobContext } from '../job-context';
import { rerun, type Reruns } from '../reruns';
import { sinksOf } from '../result';
import { forgets, withoutTtl } from '../what-if/without-ttl';
import { isExposed } from './crash-test-words';
import { crashTimesOf, type CrashTime } from './crash-times';
import { describeDifference } from './difference-words';
import { Baseline, type Difference, type Harm } from './differences';
import { crashFault, ownDowntime, withFaults, type Fault } from './faults';

/** How many runs to reckon with, before the first has shown how many crashes to try. */
const USUAL_CRASHES = 100;
const DEFAULT_DOWNTIME = SECOND;

export interface CrashTestOptions {
  pipeline: Pipeline;
  /** By default that of the pipeline's own first crash, else a second. */
  downFor?: number;
  /** Of each restart. */
  parallelism?: number;
  /** The most crashes to try. */
  crashes?: number;
}

export interface Harmed {
  /** How many of the crashes that were tried did this harm. */
  crashes: number;
  /** The most results that one of them harmed so. */
  most: number;
  /** The earliest of them. `frame` shows the harm when `fault` is the pipeline's only one. */
  first?: { fault: Fault; frame: number; message: string };
  /** Of repeats, those that have other values than their first showing, if any. `always` if no repeat was a true copy. */
  otherValues?: Harmed & { always: boolean };
}

export interface SinkReport extends Record<Harm, Harmed> {
  /** Without a crash. */
  results: number;
  /** Whether its delivery keeps a write that is made again from its readers. */
  hidesRepeats: boolean;
}

/** What `tidemark crash-test --json` prints. */
export interface CrashTest {
  /** The gaps between two instants at which something happens, and between a batch's writes and its commit. */
  gaps: number;
  /** How many of them are of the second kind. */
  commits: number;
  /** Fewer than `gaps` when they are a sample. */
  tried: number;
  downFor: number;
  safe: boolean;
  sinks: Record<string, SinkReport>;
}

function hidesRepeats(sink: GraphNode): boolean {
  const settings = sink.settings as SinkSettings;
  return waitsForCommit(settings) || idFieldsOf(settings, sink.stream).length > 0;
}

const TTL_CAUSE =
  'With no time to live it does no harm: that goes by the clock, so it runs on in an outage, and starts anew for a row that is replayed.';

/** Whether a crash leaves a sink unharmed once the job forgets nothing. */
function* isDueToTtl(run: Run, fault: Fault, sink: string, loader: Loader): Work<boolean> {
  if (!forgets(run)) return false;
  const calm = yield* runPipeline(withoutTtl(run), loader, 'results');
  const crashed = yield* runPipeline(withFaults(calm.pipeline, [fault]), loader, 'results');
  return new Baseline(calm, calm.node(sink)!).differences(crashed, crashed.node(sink)!).length === 0;
}

/** What one crash did to one sink in one way. */
interface Hurt {
  sink: string;
  /** Repeats with other values count twice: among all repeats, and as `unlike`. */
  harm: Harm | 'unlike';
  results: number;
  /** The first of them. Left out where an earlier crash is known to have done the same. */
  first?: Harmed['first'];
}

/** A job without its own faults, and the crashes that are held against it. */
class Trials {
  readonly downFor: number;
  readonly moments: ReturnType<typeof crashTimesOf>;
  readonly baselines: ReadonlyMap<string, Baseline>;
  private readonly trunk?: Trunk;
  /** By harm and sink, the time of the earliest crash that was put in words. */
  private readonly told = new Map<string, number>();

  private constructor(
    readonly calm: Run,
    private readonly loader: Loader,
    private readonly options: CrashTestOptions,
  ) {
    this.downFor = options.downFor ?? ownDowntime(options.pipeline) ?? DEFAULT_DOWNTIME;
    this.moments = crashTimesOf(calm, options.crashes);
    this.baselines = new Map(sinksOf(calm).map((sink) => [sink.id, new Baseline(calm, sink)]));
    if (calm.graph.run.engine === 'flink') this.trunk = new Trunk(calm);
  }

  static *of(loader: Loader, options: CrashTestOptions): Work<Trials> {
    const calm = yield* runPipeline(withFaults(options.pipeline, []), loader, 'results');
    if (calm.loop) throw new BadInput(loopProblem(calm.loop));
    return new Trials(calm, loader, options);
  }

  get parts(): Parts<Hurt[]> {
    return this.moments.times.map(
      (time, index, { length }) =>
        () =>
          saying(`Crash ${formatNumber(index + 1)} of ${formatNumber(length)}`, this.crash(time)),
    );
  }

  private *crash({ at, beforeCommit }: CrashTime): Work<Hurt[]> {
    const { calm, loader, trunk, told } = this;
    const fault: Fault = {
      ...crashFault(at, this.downFor, this.options.parallelism),
      ...(beforeCommit && { beforeCommit }),
    };
    const pipeline = withFaults(calm.pipeline, [fault]);
    const crashed =
      (trunk && (yield* trunk.branch(yield* prepareRun(pipeline, loader)))) ??
      (yield* runPipeline(pipeline, loader, 'results'));
    return [...this.baselines].flatMap(([sink, baseline]) => {
      const differences = baseline.differences(crashed, crashed.node(sink)!);
      const byHarm = new Map<Hurt['harm'], Difference[]>(groupBy(differences, ({ harm }) => harm));
      const unlike = differences.filter((each) => each.unlike !== undefined);
      if (unlike.length > 0) byHarm.set('unlike', unlike);
      return Array.from(byHarm, ([harm, all]): Hurt => {
        const hurt = { sink, harm, results: all.length };
        if ((told.get(harm + sink) ?? Infinity) < at) return hurt;
        told.set(harm + sink, at);
        const message = describeDifference(calm, crashed, calm.node(sink)!, all[0]!);
        return { ...hurt, first: { fault, frame: all[0]!.frame, message } };
      });
    });
  }
}

export const CRASHES: Reruns<CrashTestOptions, Hurt[]> = {
  kind: 'crashes',
  *parts(loader, options) {
    return (yield* Trials.of(loader, options)).parts;
  },
};

/** Runs a pipeline without its own faults, then once with each crash, and compares what readers see in the end. */
export function* crashTest(loader: Loader, options: CrashTestOptions): Work<CrashTest> {
  let trials!: Trials;
  function* here(): Work<Parts<Hurt[]>> {
    return (trials = yield* Trials.of(loader, options)).parts;
  }
  const [pipeline, runs] = [
    withFaults(options.pipeline, []),
    Math.min(USUAL_CRASHES, options.crashes ?? Infinity),
  ];
  const hurts = (yield* rerun(CRASHES, options, { loader, pipeline, runs, here: here() })).flat();
  const { calm, moments, baselines, downFor } = trials;

  const sinks = new Map<string, SinkReport>();
  for (const [id, { results }] of baselines) {
    const none = (): Harmed => ({ crashes: 0, most: 0 });
    sinks.set(id, {
      results,
      hidesRepeats: hidesRepeats(calm.node(id)!),
      lost: none(),
      repeated: none(),
      changed: none(),
    });
  }
  for (const { sink, harm, results, first } of hurts) {
    const report = sinks.get(sink)!;
    const total = (kind: Hurt['harm']): number =>
      hurts.reduce((sum, each) => sum + (each.sink === sink && each.harm === kind ? each.results : 0), 0);
    const harmed =
      harm === 'unlike'
        ? (report.repeated.otherValues ??= { crashes: 0, most: 0, always: total(harm) === total('repeated') })
        : report[harm];
    harmed.crashes++;
    harmed.most = Math.max(harmed.most, results);
    if (harmed.first) continue;
    const isByTtl = yield* asPart(
      isDueToTtl(calm, first!.fault, sink, loader),
      'Looking for the cause',
      0,
      1,
    );
    harmed.first = isByTtl ? { ...first!, message: `${first!.message} ${TTL_CAUSE}` } : first;
  }
  return {
    gaps: moments.gaps + moments.commits,
    commits: moments.commits,
    tried: moments.times.length,
    downFor,
    safe: hurts.length === 0 && ![...sinks.values()].some(isExposed),
    sinks: Object.fromEntries(sinks),
  };
}

export function crashTestJob({ loader }: JobContext, options: CrashTestOptions): Work<CrashTest> {
  return crashTest(loader, options);
}
