import type { Check } from '../../shared/export/verify';
import type { Agreement } from '../../shared/export/verify/verdict';
import type { Watching } from './maven';
import { verifyProject } from './project';
import { verifyScripts } from './scripts';

/** Runs a job on a local Flink cluster, and holds what it writes against the replay. `project` is as `verifyProject` takes it. */
export async function verify(check: Check, watching: Watching, project?: string): Promise<Agreement> {
  return check.kind === 'project'
    ? verifyProject(check, watching, project)
    : (await verifyScripts([check], watching))[0]!;
}
