import { BadInput } from '../../base/problem';
import type { Work } from '../../base/work';
import { deliveryNotes } from '../../codegen/delivery-notes';
import type { Target } from '../../codegen/sql/script-writer';
import { checkPipeline } from '../../graph/check';
import { lacksSecrets, masked } from '../../graph/secrets';
import type { Loader } from '../../input/loader';
import type { JobContext } from '../../insight/job-context';
import { ENGINES } from '../../schema/run-settings';
import type { Pipeline } from '../../schema/pipeline';
import { planScript } from '../../sql/read';
import { draftOf, type Draft } from './draft';
import { differenceOn, refusalFor } from './same-results';

export type SqlOptions = Partial<Pick<Target, 'connector' | 'brokers'>>;

export interface SqlExport {
  script: string;
  /** What to know before it is submitted. */
  notes: string[];
  /** The script with all that SQL does not say: each table's rows, and how they came. */
  pipeline: Pipeline;
}

const SECRETS = 'Its secrets are stars. Put them back before you submit it.';

/** A pipeline that keeps a script is that script. */
function ownScript(pipeline: Pipeline, written: string, { connector, brokers }: SqlOptions): SqlExport {
  if (connector ?? brokers)
    throw new BadInput({
      message: 'This job is a script already, and its tables say where they are. Edit their WITH options.',
    });
  const { problem } = planScript(written);
  if (problem) throw new BadInput(problem);
  const script = masked(written);
  return { script, notes: lacksSecrets(script) ? [SECRETS] : [], pipeline };
}

function notesOn(pipeline: Pipeline, { script, writer }: Draft): string[] {
  const { graph } = checkPipeline(pipeline);
  const { engine } = graph!.run;
  const unread = [...writer.unread].map((part) => `kafka.${part}`);
  return [
    engine !== 'flink' && `The pipeline is set to ${ENGINES[engine]}. The script follows Flink's rules.`,
    ...writer.caveats.map(({ text }) => text),
    ...writer.notes,
    unread.length > 0 && `A table cannot read ${unread.join(' or ')} of a message, so no result has that.`,
    ...(writer.target.connector === 'kafka' ? deliveryNotes(graph!) : []),
    lacksSecrets(script) && SECRETS,
  ].filter((note) => note !== false);
}

/** The script for Kafka, which has been planned again and has given the same results on the pipeline's rows. Throws `BadInput`. */
export function* provenDraft(pipeline: Pipeline, loader: Loader, brokers?: string): Work<Draft> {
  const draft = yield* draftOf(pipeline, loader, { connector: 'kafka', brokers });
  const difference = yield* differenceOn(draft, loader);
  if (difference) throw refusalFor(draft, difference);
  return draft;
}

/** A pipeline as a Flink SQL script. Throws `BadInput` for what SQL cannot say. */
export function* flinkSql(pipeline: Pipeline, loader: Loader, options: SqlOptions = {}): Work<SqlExport> {
  if (pipeline.script !== undefined) return ownScript(pipeline, pipeline.script, options);
  const { connector = 'kafka', brokers } = options;
  const proven = yield* provenDraft(pipeline, loader, brokers);
  const draft = connector === 'kafka' ? proven : yield* draftOf(pipeline, loader, { connector, brokers });
  const notes = notesOn(pipeline, draft);
  if (draft !== proven)
    notes.unshift(
      'A file is one partition and is read at full speed, so watermarks do not fall as they did when the rows first arrived, and other rows may be late.',
    );
  return { script: draft.script, notes: [...new Set(notes)], pipeline: draft.opened };
}

export function flinkSqlJob(
  { loader }: JobContext,
  { pipeline, ...options }: SqlOptions & { pipeline: Pipeline },
): Work<SqlExport> {
  return flinkSql(pipeline, loader, options);
}
