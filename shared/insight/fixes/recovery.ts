import { formatDuration } from '../../base/duration';
import { list } from '../../base/words';
import { change, roundUp, type Remedy } from '../../explanation/remedy';
import type { SinkSettings } from '../../nodes/sink/type';
import { withRunSetting, withSetting, withSettings } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';
import { KEY_GROUPS } from '../../schema/run-settings';
import type { Run } from '../../trace/reader/run';

// What may help with crashes, state and load.

function checkpointed({ graph }: Run, pipeline: Pipeline): Pipeline {
  return graph.run.checkpointEvery === undefined
    ? withRunSetting(pipeline, ['checkpointEvery'], '10s')
    : pipeline;
}

const deliverOnce: Remedy = (run, node) => {
  const { delivery } = node.settings as SinkSettings;
  const edited = (settings: Record<string, unknown>): Pipeline =>
    withSettings(run.pipeline, node.id, settings);
  const idFields = node.stream.windowFields ?? node.stream.fields;
  if (delivery === 'transactional')
    return [{ title: 'Let the reader wait for commits', pipeline: edited({ readUncommitted: undefined }) }];
  if (delivery === 'webhook')
    return idFields
      ? [
          {
            title: `Send ${list(idFields, 'and', 4)} as an idempotency key`,
            pipeline: edited({ idFields }),
            catch: 'the receiver must honour the key',
          },
        ]
      : [];
  return [
    { title: 'Write in transactions', pipeline: checkpointed(run, edited({ delivery: 'transactional' })) },
    ...(idFields
      ? [
          {
            title: `Overwrite by ${list(idFields, 'and', 4)}`,
            pipeline: edited({ delivery: 'idempotent', idFields }),
          },
        ]
      : []),
  ];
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
  const { checkpointEvery, checkpointTimeout } = run.graph.run;
  if (oldest > 0) {
    const longer = roundUp(2 * oldest);
    return [
      {
        title: change('Transaction timeout', transactionTimeout!, longer),
        pipeline: withSetting(run.pipeline, node.id, ['transactionTimeout'], formatDuration(longer)),
      },
    ];
  }
  if (checkpointEvery === undefined)
    return [{ title: 'Take a checkpoint every 10s', pipeline: checkpointed(run, run.pipeline) }];
  return [
    {
      title: change('Checkpoint timeout', checkpointTimeout, 10 * checkpointTimeout),
      pipeline: withRunSetting(run.pipeline, ['checkpointTimeout'], formatDuration(10 * checkpointTimeout)),
    },
  ];
};

export const RECOVERY_REMEDIES: Record<string, Remedy> = {
  'duplicate-effects': deliverOnce,
  'lost-results': commitInTime,

  'no-replay': (run, node) => [
    {
      title: 'Read from a log that can rewind',
      pipeline: withSetting(run.pipeline, node.id, ['replayable'], undefined),
      gain: () => 'rereads its rows after a crash',
      catch: 'it takes a log such as Kafka in front',
    },
  ],
  'hot-key': ({ pipeline, graph: { run } }) =>
    [2, 4]
      .map((factor) => Math.min(KEY_GROUPS, factor * run.parallelism))
      .map((parallelism) => ({
        title: `Parallelism ${run.parallelism} → ${parallelism}`,
        pipeline: withRunSetting(pipeline, ['parallelism'], parallelism),
      })),
};
