import { BadInput } from '../base/problem';
import type { Row } from '../base/values';
import { count, list } from '../base/words';
import type { Work } from '../base/work';
import { runPipeline } from '../engine/run';
import type { Loader } from '../input/loader';
import { withFaults } from '../insight/faults/faults';
import { findingsOf } from '../insight/findings';
import type { JobContext } from '../insight/job-context';
import { sinksOf } from '../insight/result';
import { nodeType } from '../nodes/types';
import type { GraphNode } from '../schema/graph';
import type { Pipeline } from '../schema/pipeline';
import type { Run } from '../trace/reader/run';
import { differenceFrom } from './answer';
import { crashHarm } from './crash-harm';
import { badCutOver } from './cut-over';
import { brokenGivens } from './givens';
import type { Failure, Judgement } from './judgement';
import { pipelineOf, type Challenge, type Lesson, type Requirement } from './lesson';
import { excess, tardiness } from './limits';
import { NamedSetting } from './setting-words';

export type { Judgement };

export interface Attempted {
  lesson: Pick<Lesson, 'pipelines'>;
  challenge: Challenge;
  pipeline: Pipeline;
}

interface Trial {
  lesson: Attempted['lesson'];
  run: Run;
  /** Those that the challenge gave, which are where its readers look. */
  sinks: GraphNode[];
  loader: Loader;
}

/** Runs a reader's pipeline, and holds it to each requirement of a challenge. Throws `BadInput` if it cannot run. */
export function* judge(
  { loader }: Pick<JobContext, 'loader'>,
  { lesson, challenge, pipeline }: Attempted,
): Work<Judgement[]> {
  const run = yield* runPipeline(pipeline, loader);
  const given = pipelineOf(lesson, challenge.scene);
  const sinks = sinksOf(run).filter((sink) => given.nodes.some(({ id }) => id === sink.id));
  const message = brokenGivens(given, challenge, run).join(' ');
  const judgements: Judgement[] = message
    ? [{ text: 'What is given stays as it is.', failure: { message, frame: 0 } }]
    : [];
  for (const requirement of challenge.requirements) {
    const { text } = requirement;
    try {
      judgements.push({ text, failure: yield* failureOf(requirement, { lesson, run, sinks, loader }) });
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      judgements.push({
        text,
        failure: { message: `It cannot be tried. ${error.problem.message}`, frame: 0 },
      });
    }
  }
  return judgements;
}

function* failureOf(requirement: Requirement, trial: Trial): Work<Failure | undefined> {
  const { lesson, run, sinks, loader } = trial;
  switch (requirement.check) {
    case 'results':
      return yield* wrongResult(requirement, trial);
    case 'cut-over': {
      const right = yield* runPipeline(pipelineOf(lesson, requirement.like), loader);
      return yield* badCutOver(run, right, requirement, loader);
    }
    case 'crash-safe':
      return yield* crashHarm(run, sinks, loader);
    case 'at-most':
      return excess(run, requirement);
    case 'latency':
    case 'final-by':
      return tardiness(run, sinks, requirement);
    case 'no-finding': {
      const finding = findingsOf(run).find(({ code }) => requirement.codes.includes(code));
      return finding && { message: finding.message, frame: finding.frame ?? run.frames.last };
    }
    case 'setting': {
      const setting = new NamedSetting(run.pipeline, requirement.name);
      return requirement.oneOf.some((value) => setting.is(value, run.pipeline))
        ? undefined
        : { message: `${setting.labelIn(run.pipeline)} is ${setting.textIn(run.pipeline)}.`, frame: 0 };
    }
    case 'nodes': {
      const found = run.graph.nodes.filter(({ type }) => requirement.types.includes(type.name));
      const titles = requirement.types.map((name) => nodeType(name)!.title);
      return found.length === requirement.count
        ? undefined
        : { message: `It has ${count(found.length, `${list(titles, 'or')} node`)}.`, frame: 0 };
    }
  }
}

function withRows(pipeline: Pipeline, rows: Record<string, Row[]> = {}): Pipeline {
  const nodes = pipeline.nodes.map((node) =>
    Array.isArray(node.events) ? { ...node, events: [...node.events, ...(rows[node.id] ?? [])] } : node,
  );
  return { ...pipeline, nodes };
}

function asBacklog(pipeline: Pipeline): Pipeline {
  const nodes = pipeline.nodes.map((node) =>
    node.type === 'source' ? { ...node, backfill: { speed: 1000, lead: 1 } } : node,
  );
  return { ...withFaults(pipeline, []), nodes };
}

function* wrongResult(
  requirement: Requirement & { check: 'results' },
  { lesson, run, loader }: Trial,
): Work<Failure | undefined> {
  const { like, also, replayed } = requirement;
  const right = yield* runPipeline(withRows(pipelineOf(lesson, like), also), loader);
  if (!also && !replayed) return differenceFrom(run, right, requirement);
  const tried = withRows(replayed ? asBacklog(run.pipeline) : run.pipeline, also);
  const difference = differenceFrom(yield* runPipeline(tried, loader), right, requirement);
  const when = replayed ? 'In a replay' : 'With such rows added';
  return difference && { message: `${when}: ${difference.message}`, frame: 0 };
}
