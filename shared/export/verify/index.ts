import type { Work } from '../../base/work';
import type { Loader } from '../../input/loader';
import type { Pipeline } from '../../schema/pipeline';
import { projectCheck, type ProjectCheck } from './project';
import { onRowsOf, scriptCheck, type ScriptCheck } from './script';

/** What Flink is to run, and the judge of what it writes. */
export type Check = ProjectCheck | ScriptCheck;

/** Chooses how a pipeline is verified: by another script, by its own, or by its Java export. Throws `BadInput`. */
export function checkOf(pipeline: Pipeline, loader: Loader, otherScript?: string): Work<Check> {
  if (otherScript !== undefined)
    return scriptCheck({ expected: pipeline, scripted: onRowsOf(pipeline, otherScript) }, loader);
  return pipeline.script === undefined
    ? projectCheck(pipeline, loader)
    : scriptCheck({ expected: pipeline }, loader);
}
