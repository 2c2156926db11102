import { formatDuration } from '../../base/duration';
import { list } from '../../base/words';
import { change, roundUp, type Candidate, type Remedy } from '../../explanation/remedy';
import { sink, type SinkSettings } from '../../nodes/sink/type';
import { withRunSetting, withSetting, withSettings } from '../../schema/edits';
import { downstreamOf, isA, type GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import { KEY_GROUPS } from '../../schema/run-settings';
import type { Run } from '../../trace/reader/run';
import { checkpointCandidates, withParallelism } from './load';

// What may help with crashes, state and load.

const CHECKPOINT_EVERY = '10s';

/** Only Flink has none unless it is asked to. */
const lacksCheckpoints = ({ graph: { run } }: Run): boolean =>
  run.engine === 'flink' && run.checkpointEvery === undefined;

const checkpointed = (pipeline: Pipeline): Pipeline =>
  withRunSetting(pipeline, ['checkpointEvery'], CHECKPOINT_EVERY);

function inTransactions(run: Run, pipeline: Pipeline): Candidate {
  return lacksCheckpoints(run)
    ? {
        title: `Write in transactions, with a checkpoint every ${CHECKPOINT_EVERY}`,
        pipeline: checkpointed(pipeline),
      }
    : { title: 'Write in transactions', pipeline };
}

/** Has a sink go by the fields that tell its results apart: a pane's key and bounds, or else all. */
function byId(
  { pipeline }: Run,
  { id, stream }: GraphNode,
  settings: Partial<SinkSettings>,
  words: (fields: string) => Pick<Candidate, 'title' | 'catch'>,
): Candidate[] {
  const idFields = stream.windowFields ?? stream.fields ?? [];
  if (idFields.length === 0) return [];
  const fields =
    idFields.length > 4 ? `${stream.windowFields ? 'its' : 'all'} ${idFields.length} fields` : list(idFields);
  return [{ ...words(fields), pipeline: withSettings(pipeline, id, { ...settings, idFields }) }];
}

const overwrite: Remedy = (run, node) =>
  byId(run, node, { delivery: 'idempotent' }, (fields) => ({
    title: `Overwrite by ${fields}`,
    catch: 'the store must be able to overwrite a row',
  }));

const deliverOnce: Remedy = (run, node) => {
  const { delivery, readUncommitted } = node.settings as SinkSettings;
  const edited = (name: string, value?: string): Pipeline =>
    withSetting(run.pipeline, node.id, [name], value);
  if (delivery === 'webhook')
    return byId(run, node, {}, (fields) => ({
      title: `Send ${fields} as an idempotency key`,
      catch: 'the receiver must honour the key',
    }));
  if (delivery !== 'transactional')
    return [inTransactions(run, edited('delivery', 'transactional')), ...overwrite(run, node)];
  return readUncommitted
    ? [{ title: 'Let the reader wait for commits', pipeline: edited('readUncommitted') }]
    : overwrite(run, node);
};

const commitInTime: Remedy = (run, node) => {
  const { transactionTimeout } = node.settings as SinkSettings;
  const oldest = run
    .of(node)
    .transactions.reduce(
      (most, { outcome, settled, openedAt }) =>
        outcome === 'expired' ? Math.max(most, run.frames.at.at(settled) - openedAt) : most,
      0,
    );
  if (oldest > 0) {
    const longer = roundUp(2 * oldest);
    return [
      {
        title: change('Transaction timeout', transactionTimeout!, longer),
        pipeline: withSetting(run.pipeline, node.id, ['transactionTimeout'], formatDuration(longer)),
      },
    ];
  }
  if (lacksCheckpoints(run))
    return [{ title: `Take a checkpoint every ${CHECKPOINT_EVERY}`, pipeline: checkpointed(run.pipeline) }];
  return [];
};

export const RECOVERY_REMEDIES: Record<string, Remedy> = {
  'duplicate-effects': (run, node) => [...checkpointCandidates(run), ...deliverOnce(run, node)],
  'counted-twice': (run, node) =>
    downstreamOf(node)
      .filter((each) => isA(each, sink))
      .slice(0, 1)
      .map(({ id }) => inTransactions(run, withSetting(run.pipeline, id, ['delivery'], 'transactional'))),
  'lost-results': (run, node) =>
    isA(node, sink)
      ? [...commitInTime(run, node), ...checkpointCandidates(run), ...overwrite(run, node)]
      : [],

  'colliding-ids': (run, node) =>
    byId(run, node, {}, (fields) => ({ title: `Tell results apart by ${fields}` })),
  'no-replay': (run, node) => [
    {
      title: 'Read from a log that can rewind',
      pipeline: withSetting(run.pipeline, node.id, ['replayable'], undefined),
      catch: 'it takes a log such as Kafka in front',
    },
  ],
  'split-by-batch': ({ pipeline }) => [
    {
      title: 'Read all history in each batch',
      pipeline: withRunSetting(pipeline, ['scope'], undefined),
      catch: 'each batch reads more than the one before, and writes its results again',
    },
  ],
  'hot-key': (run) =>
    [2, 4].map((factor) => withParallelism(run, Math.min(KEY_GROUPS, factor * run.graph.run.parallelism))),
};
