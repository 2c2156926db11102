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

const onlyIn = (form: 'java' | 'sql', error: unknown): error is BadInput =>
  error instanceof BadInput && error.problem.exportsAs === form;

/** `needsSql` is why the Java export will not do. */
function* exportCheck(pipeline: Pipeline, loader: Loader, needsSql: BadInput): Work<ScriptCheck> {
  const own = pipeline.nodes.find(({ id }) => id === needsSql.problem.node)!;
  const why = `${own.label || own.id} does not export to Java`;
  try {
    const draft = yield* draftOf(pipeline, loader, { connector: 'kafka' });
    yield* sameResults(draft, loader);
    const notes = [`Flink ran the SQL export of this pipeline, since ${why}.`];
    return yield* scriptCheck(
      { expected: pipeline, scripted: draft.opened, sinks: draft.sinks, notes },
      loader,
    );
  } catch (error) {
    if (!onlyIn('java', error)) throw error;
    const { node, setting } = error.problem;
    const message = `No one Flink job has this pipeline, so it cannot be verified: this does not export to SQL, and ${why}.`;
    throw new BadInput({ node, setting, message });
  }
}

/** Chooses how a pipeline is verified: by another script, by its own, by its Java export, or else by its SQL export. Throws `BadInput`. */
export function* checkOf(pipeline: Pipeline, loader: Loader, otherScript?: string): Work<Check> {
  if (otherScript !== undefined)
    return yield* scriptCheck({ expected: pipeline, scripted: onRowsOf(pipeline, otherScript) }, loader);
  if (pipeline.script !== undefined) return yield* scriptCheck({ expected: pipeline }, loader);
  try {
    return yield* projectCheck(pipeline, loader);
  } catch (error) {
    if (!onlyIn('sql', error)) throw error;
    return yield* exportCheck(pipeline, loader, error);
  }
}
