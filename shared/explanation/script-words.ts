import type { Run } from '../trace/reader/run';

/** For a job that is a script, with the setting that it lacks. */
export function cannotGoIdle({ pipeline }: Run): string {
  return `cannot go idle${pipeline.script === undefined ? '' : " without 'table.exec.source.idle-timeout'"}`;
}
