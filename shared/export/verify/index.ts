import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import type { Loader } from '../../input/loader';
import type { Pipeline } from '../../schema/pipeline';
import { draftOf } from '../sql/draft';
import { sameResults } from '../sql/same-results';
import { projectCheck, type ProjectCheck } from './project';
import { onRowsOf, scriptCheck, type ScriptCheck } from './script';

/** What Flink is to run, and the judge of what it writes. */
export type Check = ProjectCheck | ScriptCheck;

/** `id` is the node that only SQL has. */
function* exportCheck(pipeline: Pipeline, loader: Loader, id: string): Work<ScriptCheck> {
  const { label } = pipeline.nodes.find((node) => node.id === id)!;
  const draft = yield* draftOf(pipeline, loader, { connector: 'kafka' });
  yield* sameResults(draft, loader);
  const notes = [`Flink ran the SQL export of this pipeline, since ${label || id} does not export to Java.`];
  return yield* scriptCheck(
    { expected: pipeline, scripted: draft.opened, sinks: draft.sinks, notes },
    loader,
  );
}

/** Chooses how a pipeline is verified: by another script, by its own, by its Java export, or else by its SQL export. Throws `BadInput`. */
export function* checkOf(pipeline: Pipeline, loader: Loader, otherScript?: string): Work<Check> {
  if (otherScript !== undefined)
    return yield* scriptCheck({ expected: pipeline, scripted: onRowsOf(pipeline, otherScript) }, loader);
  if (pipeline.script !== undefined) return yield* scriptCheck({ expected: pipeline }, loader);
  try {
    return yield* projectCheck(pipeline, loader);
  } catch (error) {
    if (!(error instanceof BadInput) || error.problem.exportsAs !== 'sql') throw error;
    return yield* exportCheck(pipeline, loader, error.problem.node!);
  }
}
