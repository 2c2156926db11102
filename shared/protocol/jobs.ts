import type { Work } from '../base/work';
import { flinkProjectJob } from '../export/flink';
import { exportRowsJob } from '../export/rows';
import { flinkSqlJob } from '../export/sql';
import { compare, scores } from '../insight/compare/comparison';
import { crashTestJob } from '../insight/faults/crash-test';
import { fixesJob } from '../insight/fixes';
import { previewImport } from '../insight/import-preview';
import { reprocess } from '../insight/reprocess';
import { previewSource } from '../insight/source-preview';
import { answerTables } from '../insight/what-if/answer-table';
import { dropsAfter } from '../insight/what-if/drops';
import { sweep } from '../insight/what-if/sweep';
import { judge } from '../lessons/judge';
import type { JobContext } from '../insight/job-context';

export type { JobContext } from '../insight/job-context';

/** Long work that the renderer can start, watch and cancel. Each takes one plain value, and may throw `BadInput`. */
const JOBS = {
  source: previewSource,
  import: previewImport,
  fixes: fixesJob,
  trueAnswer: answerTables,
  sweep,
  drops: dropsAfter,
  compare,
  scores,
  judge,
  flinkProject: flinkProjectJob,
  flinkSql: flinkSqlJob,
  reprocess,
  crashTest: crashTestJob,
  exportRows: exportRowsJob,
} satisfies Record<string, (context: JobContext, params: never) => Work<unknown>>;

export type JobName = keyof typeof JOBS;
export type JobParams<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type JobResult<Name extends JobName> =
  ReturnType<(typeof JOBS)[Name]> extends Work<infer Result> ? Result : never;

export function startJob<Name extends JobName>(
  context: JobContext,
  name: Name,
  params: JobParams<Name>,
): Work<JobResult<Name>> {
  if (!Object.hasOwn(JOBS, name)) throw new Error(`There is no job ${name}.`);
  return (JOBS[name] as unknown as (context: JobContext, params: unknown) => Work<JobResult<Name>>)(
    context,
    params,
  );
}
