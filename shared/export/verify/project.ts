import type { Work } from '../../base/work';
import { JobWriter } from '../../codegen/job-writer';
import type { Loader } from '../../input/loader';
import type { Pipeline } from '../../schema/pipeline';
import { flinkProject, writesOf, type Write } from '../flink';
import { agreementOf } from '../compare/agreement';
import type { Agreement } from './verdict';

/** An exported project that is ready for Flink. */
export interface ProjectCheck {
  kind: 'project';
  files: Record<string, string>;
  judge: (flink: string, writes: readonly Write[]) => Agreement;
}

/** Each write is a result, those that a crash repeats too. Throws `BadInput` for what cannot be exported. */
export function* projectCheck(pipeline: Pipeline, loader: Loader): Work<ProjectCheck> {
  const { files, notes, replay } = yield* flinkProject(pipeline, loader);
  const ids = new Map([...new JobWriter(replay).slugs].map(([{ id }, slug]) => [slug, id]));
  const byId = (write: Write): Write => ({ ...write, sink: ids.get(write.sink) ?? write.sink });
  return {
    kind: 'project',
    files,
    judge: (flink, writes) => ({
      flink,
      ...agreementOf(replay, writesOf(replay).map(byId), writes.map(byId)),
      notes,
    }),
  };
}
