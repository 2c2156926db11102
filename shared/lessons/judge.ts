import { parseDuration, roughDuration } from '../base/duration';
import { plainText } from '../base/sentence';
import { formatTime } from '../base/time-text';
import { asText, identity, type Value } from '../base/values';
import { count, list, quote } from '../base/words';
import type { Work } from '../base/work';
import { parseInstant } from '../base/zone';
import { runPipeline } from '../engine/run';
import type { Loader } from '../input/loader';
import { finalValue, resultsOf, type Result } from '../insight/compare/results';
import { crashTest } from '../insight/faults/crash-test';
import { harmsTo } from '../insight/faults/crash-test-words';
import { withFaults, type Fault } from '../insight/faults/faults';
import { findingsOf } from '../insight/findings';
import { consumerLagOf } from '../insight/health/consumer-lag';
import { peakStateOf } from '../insight/health/peak-state';
import { dropsOf, takenMark } from '../insight/reading/lateness';
import { kappa } from '../insight/reprocess/kappa';
import { sinksOf } from '../insight/result';
import { batchVersion } from '../insight/what-if/true-answer';
import type { Pipeline } from '../model/pipeline';
import { readReprocess } from '../model/reprocess-settings';
import type { JobContext } from '../protocol/job-context';
import { namingOf } from '../trace/naming';
import { visibleRows } from '../trace/output';
import { Run } from '../trace/run';
import { pipelineOf, settingOf, type Challenge, type Lesson, type Requirement } from './lesson';

export interface Judgement {
  text: string;
  /** Absent if the requirement is met. */
  failure?: Failure;
}

interface Failure {
  message: string;
  frame: number;
  /** The frame is one of the run with this crash. */
  crash?: { sink: string; fault: Fault };
}

export interface Attempted {
  lesson: Pick<Lesson, 'pipelines'>;
  challenge: Challenge;
  pipeline: Pipeline;
}

const ROW_SETTINGS = ['events', 'file', 'generate', 'eventTime', 'arrivalTime', 'partition', 'backfill'];

/** Runs a reader's pipeline, and holds it to each requirement of a challenge. */
export function* judge(
  { loader }: Pick<JobContext, 'loader'>,
  { lesson, challenge, pipeline }: Attempted,
): Work<Judgement[]> {
  const run = yield* runPipeline(pipeline, loader);
  const given = pipelineOf(lesson, challenge.scene);
  const fixed = [
    ...given.nodes
      .filter(({ type }) => type === 'source')
      .flatMap(({ id }) => ROW_SETTINGS.map((name) => `${id}.${name}`)),
    ...(challenge.keep ?? []),
  ];
  const changed = fixed.filter((name) => !isSameSetting(settingOf(given, name), settingOf(pipeline, name)));
  const judgements: Judgement[] =
    changed.length === 0
      ? []
      : [
          {
            text: 'What is given stays as it is.',
            failure: { message: `Put back ${list(changed)}.`, frame: 0 },
          },
        ];
  for (const requirement of challenge.requirements)
    judgements.push({ text: requirement.text, failure: yield* failureOf(requirement, run, lesson, loader) });
  return judgements;
}

function isSameSetting(a: unknown, b: unknown): boolean {
  return (
    identity((parseDuration(a) ?? a ?? null) as Value) === identity((parseDuration(b) ?? b ?? null) as Value)
  );
}

function* failureOf(
  requirement: Requirement,
  run: Run,
  lesson: Attempted['lesson'],
  loader: Loader,
): Work<Failure | undefined> {
  const { pipeline } = run;
  switch (requirement.check) {
    case 'results':
      return unlike(run, yield* runPipeline(pipelineOf(lesson, requirement.like), loader), requirement.field);
    case 'true-answer':
      return unlike(
        run,
        yield* runPipeline(batchVersion(pipeline), loader),
        undefined,
        'A batch over all the rows',
      );
    case 'same-in-replay': {
      const backlog = pipeline.nodes.map((node) =>
        node.type === 'source' ? { ...node, backfill: { speed: 1000, lead: 1 } } : node,
      );
      return unlike(
        run,
        yield* runPipeline({ ...withFaults(pipeline, []), nodes: backlog }, loader),
        undefined,
        'A replay of the log',
      );
    }
    case 'crash-safe': {
      const { sinks } = yield* crashTest(loader, { pipeline, crashes: 200 });
      const [harm] = Object.entries(sinks).flatMap(([sink, report]) =>
        harmsTo(report, 0).map((each) => ({ sink, ...each })),
      );
      return (
        harm && {
          message: `At ${harm.sink}: ${harm.message}`,
          frame: harm.frame,
          crash: { sink: harm.sink, fault: harm.fault },
        }
      );
    }
    case 'cut-over':
      return yield* lateCutOver(run, parseInstant(requirement.by)!, loader);
    default:
      return readOff(requirement, run);
  }
}

/** The readers' names for their aggregates do not matter. */
const bare = (value: string | undefined): string | undefined => value?.replace(/(^|, )\S+ /g, '$1');

function unlike(
  run: Run,
  reference: Run,
  field: string | undefined,
  who = 'The right answer',
): Failure | undefined {
  if (field !== undefined) {
    const wanted = new Set(
      sinksOf(reference).flatMap((sink) =>
        visibleRows(reference, sink).map(({ record }) => reference.records.reader(field)(record)),
      ),
    );
    for (const sink of sinksOf(run)) {
      const rows = visibleRows(run, sink).map(({ at, record }) => ({
        frame: run.frames.upTo(at),
        value: run.records.reader(field)(record),
      }));
      const stray = rows.find(({ value }) => !wanted.has(value));
      const missing = [...wanted].filter((value) => rows.every((row) => row.value !== value));
      if (stray)
        return {
          message: `${sink.name} shows ${field} ${asText(stray.value)}, which it should not.`,
          frame: stray.frame,
        };
      if (missing.length > 0)
        return {
          message: `${sink.name} never shows ${field} ${list(missing.map(asText))}.`,
          frame: run.frames.last,
        };
    }
    return undefined;
  }
  const [own, right] = [resultsOf(run), resultsOf(reference)];
  const id = [...right.keys(), ...own.keys()].find(
    (each) => bare(finalValue(own.get(each))) !== bare(finalValue(right.get(each))),
  );
  if (id === undefined) return undefined;
  const [got, wanted] = [own.get(id), right.get(id)];
  const frame = got ? run.frames.upTo(got.versions.at(-1)!.at) : run.frames.last;
  return {
    message: `${who} has ${finalValue(wanted) ?? 'nothing'} for ${(wanted ?? got)!.name}, and this run has ${finalValue(got) ?? 'nothing'}.`,
    frame,
  };
}

function* lateCutOver(run: Run, by: number, loader: Loader): Work<Failure | undefined> {
  const { plan, before } = readReprocess(run.pipeline);
  if (plan.kind !== 'kappa') return { message: 'The plan is not a Kappa replay.', frame: 0 };
  const {
    runs,
    milestones: [, caughtUp, cutOver],
    sentences,
  } = yield* kappa(plan, before, run.pipeline, loader);
  const fault = unlike(run, runs[1], undefined, 'The replayed v2');
  const frame = run.frames.upTo(cutOver!.at);
  if (fault)
    return {
      message: `${fault.message} ${sentences.length > 2 ? plainText(sentences[1]!) : ''}`.trim(),
      frame: run.frames.upTo(plan.at),
    };
  if (cutOver!.at < caughtUp!.at) return { message: plainText(sentences.at(-1)!), frame };
  return cutOver!.at > by
    ? { message: `Readers cut over only at ${namingOf(run).time(cutOver!.at)}.`, frame }
    : undefined;
}

type Measure = (Requirement & { check: 'at-most' })['measure'];

/** Each measure of a run, with the first frame that takes it past a limit, or else its peak. */
const MEASURES: Record<
  Measure,
  (run: Run, limit: number) => [amount: number, noun: string, frame: number | undefined]
> = {
  late(run, limit) {
    const frames = run.graph.nodes
      .flatMap((node) => dropsOf(run, node).map((drop) => takenMark(run, node, drop).frame))
      .sort((a, b) => a - b);
    return [frames.length, 'dropped row', frames[limit]];
  },
  reads(run, limit) {
    const frames = [...run.sources.keys()]
      .flatMap((index) => [...run.logs[index]!.taken.frame.view()])
      .sort((a, b) => a - b);
    return [frames.length, 'read', frames[limit]];
  },
  state: (run) => [peakStateOf(run).value, 'held record or window', peakStateOf(run).frame],
  checkpoints: ({ checkpoints }, limit) => [
    checkpoints.at(-1)?.number ?? 0,
    'checkpoint',
    checkpoints.find(({ number }) => number > limit)?.started,
  ],
  timeouts({ checkpoints }, limit) {
    const failed = checkpoints.filter(({ outcome }) => outcome === 'timed-out');
    return [failed.length, 'timed-out checkpoint', failed[limit]?.ended];
  },
  lag(run) {
    const [peak] = [...run.sources.keys()]
      .map((index) => consumerLagOf(run, run.graph.nodes[index]!).records.peak)
      .sort((a, b) => b.value - a.value);
    return [peak!.value, 'unread row', peak!.frame];
  },
};

/** The requirements that need no other run. */
function readOff(requirement: Requirement, run: Run): Failure | undefined {
  const results = [...resultsOf(run).values()];
  const shownAt = (at: number): number => run.frames.upTo(at);
  switch (requirement.check) {
    case 'at-most': {
      const [amount, noun, frame = run.frames.last] = MEASURES[requirement.measure](run, requirement.limit);
      return amount > requirement.limit
        ? { message: `It comes to ${count(amount, noun, noun.replace(/( or |$)/g, 's$1'))}.`, frame }
        : undefined;
    }
    case 'latency': {
      const wait = ({ latency, versions, end }: Result): number =>
        requirement.from === 'row' ? latency : versions[0]!.at - end;
      const slow = results.find((result) => wait(result) > parseDuration(requirement.limit)!);
      if (results.length === 0) return { message: 'No result shows at all.', frame: run.frames.last };
      return (
        slow && {
          message: `${slow.name} takes ${roughDuration(wait(slow))}.`,
          frame: shownAt(slow.versions[0]!.at),
        }
      );
    }
    case 'final-by': {
      const settledAt = (result: Result): number =>
        result.versions[result.versions.findLastIndex(({ value }) => value !== finalValue(result)) + 1]!.at;
      const slow = results.find((result) => settledAt(result) > parseInstant(requirement.time)!);
      return (
        slow && {
          message: `${slow.name} is right only from ${formatTime(settledAt(slow), { zone: 'UTC', dated: true })}.`,
          frame: shownAt(settledAt(slow)),
        }
      );
    }
    case 'no-finding': {
      const finding = findingsOf(run).find(({ code }) => requirement.codes.includes(code));
      return finding && { message: finding.message, frame: finding.frame ?? run.frames.last };
    }
    case 'setting': {
      const value = settingOf(run.pipeline, requirement.name);
      return requirement.oneOf.some((each) => isSameSetting(each, value))
        ? undefined
        : {
            message: `${requirement.name} is ${value === undefined ? 'left at its default' : quote(value)}.`,
            frame: 0,
          };
    }
    case 'nodes': {
      const found = run.graph.nodes.filter(({ type }) => requirement.types.includes(type.name));
      return found.length === requirement.count
        ? undefined
        : { message: `It has ${count(found.length, `${list(requirement.types, 'or')} node`)}.`, frame: 0 };
    }
    default:
      throw new Error(`The check ${requirement.check} needs another run.`);
  }
}
