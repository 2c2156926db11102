// One export's refusal points to the other only if that takes the whole graph.

import { BadInput, type Problem } from '../base/problem';
import type { Work } from '../base/work';
import { JobWriter } from '../codegen/job-writer';
import { prepareRun } from '../engine/run';
import type { Loader } from '../input/loader';
import { behaviourOf } from '../nodes/behaviours';
import type { Pipeline } from '../schema/pipeline';
import { draftOf } from './sql/draft';

/** Throws `BadInput` for what the Java export does not have. */
export function* javaOf(pipeline: Pipeline, loader: Loader): Work<JobWriter> {
  const job = new JobWriter(yield* prepareRun(pipeline, loader));
  for (const node of job.run.graph.nodes) behaviourOf(node).java(job, node);
  return job;
}

function* sqlOf(pipeline: Pipeline, loader: Loader): Work<unknown> {
  return pipeline.script ?? (yield* draftOf(pipeline, loader, { connector: 'kafka' }));
}

const EXPORTS = {
  java: { name: 'Java', format: 'flink', write: javaOf },
  sql: { name: 'SQL', format: 'flink-sql', write: sqlOf },
};

function* problemOf(work: Work<unknown>): Work<Problem | undefined> {
  try {
    yield* work;
    return undefined;
  } catch (error) {
    if (error instanceof BadInput) return error.problem;
    throw error;
  }
}

/** Does the work of an export. If that needs the other export, the refusal says whether that one will do. */
export function* pointing<Result>(work: Work<Result>, pipeline: Pipeline, loader: Loader): Work<Result> {
  try {
    return yield* work;
  } catch (error) {
    if (!(error instanceof BadInput) || !error.problem.exportsAs) throw error;
    const { exportsAs, ...own } = error.problem;
    const { name, format, write } = EXPORTS[exportsAs];
    const other = yield* problemOf(write(pipeline, loader));
    const has = `${own.message} The ${name} export has it`;
    if (!other)
      throw new BadInput({ ...own, exportsAs, message: `${has}.`, inFile: `${has}: --to ${format}.` });
    const { id = 'the job', label } = pipeline.nodes.find((node) => node.id === other.node) ?? {};
    throw new BadInput({ ...own, message: `${has}, but refuses ${label || id}: ${other.message}` });
  }
}
