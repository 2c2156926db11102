import { BadInput } from '../../base/problem';
import { count } from '../../base/words';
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
import { pointing } from '../pointing';
import { draftOf, type Draft } from './draft';
import { sameResults } from './same-results';

export type SqlOptions = Partial<Pick<Target, 'connector' | 'brokers'>>;

export interface SqlExport {
  script: string;
  /** How it was checked, as a sentence. */
  verdict: string;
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
  return {
    script,
    verdict: "It is the job's own script.",
    notes: lacksSecrets(script) ? [SECRETS] : [],
    pipeline,
  };
}

function notesOn(pipeline: Pipeline, { script, writer }: Draft): string[] {
  const { graph } = checkPipeline(pipeline);
  const { engine } = graph!.run;
  return [
    engine !== 'flink' &&
      `The pipeline is set to ${ENGINES[engine]}. The script follows Flink's rules, so its results may differ from those that you have seen. Compare shows where.`,
    writer.target.connector === 'filesystem' &&
      'A file is one partition and is read at full speed, so watermarks do not fall as they did when the rows first arrived, and other rows may be late. A sink only appends to its files, which appear at checkpoints and at the end.',
    ...writer.caveats.map(({ text }) => text),
    ...writer.notes,
    ...(writer.target.connector === 'kafka' ? deliveryNotes(graph!) : []),
    lacksSecrets(script) && SECRETS,
  ].filter((note) => note !== false);
}

/** A pipeline as a Flink SQL script that gives its results. Throws `BadInput` for what SQL cannot say. */
export function* flinkSql(pipeline: Pipeline, loader: Loader, options: SqlOptions = {}): Work<SqlExport> {
  if (pipeline.script !== undefined) return ownScript(pipeline, pipeline.script, options);
  const { connector = 'kafka', brokers } = options;
  const onKafka = yield* pointing(
    draftOf(pipeline, loader, { connector: 'kafka', brokers }),
    pipeline,
    loader,
  );
  const results = yield* sameResults(onKafka, loader);
  const draft = connector === 'kafka' ? onKafka : yield* draftOf(pipeline, loader, { connector, brokers });
  const subject = draft === onKafka ? 'Replayed on your rows' : 'With Kafka tables, replayed on your rows';
  const isOnFlink = (pipeline.run?.engine ?? 'flink') === 'flink';
  const verdict =
    results > 0
      ? `${subject}, it gives the same ${count(results, 'result')} as the pipeline${isOnFlink ? '' : ' does on Flink'}.`
      : 'Neither it nor the pipeline gives a result on your rows, so nothing shows that they agree.';
  return {
    script: draft.script,
    verdict,
    notes: [...new Set(notesOn(pipeline, draft))],
    pipeline: draft.opened,
  };
}

export function flinkSqlJob(
  { loader }: JobContext,
  { pipeline, ...options }: SqlOptions & { pipeline: Pipeline },
): Work<SqlExport> {
  return flinkSql(pipeline, loader, options);
}
