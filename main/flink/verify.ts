import type { Check } from '../../shared/export/verify';
import type { Agreement } from '../../shared/export/verify/verdict';
import type { Watching } from './maven';
import { verifyProject } from './project';
import { verifyScripts } from './scripts';

/** Runs a job on a local Flink cluster, and holds what it writes against the replay. */
export async function verify(check: Check, watching: Watching): Promise<Agreement> {
  return check.kind === 'project'
    ? verifyProject(check, watching)
    : (await verifyScripts([check], watching))[0]!;
}
