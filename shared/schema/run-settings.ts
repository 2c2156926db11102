import { choice, duration, instant, integer, listOf, toggle, type Parsed } from './settings';

export const KEY_GROUPS = 128;

export const ENGINES = { flink: 'Flink', spark: 'Spark', 'kafka-streams': 'Kafka Streams', batch: 'Batch' };
export type Engine = keyof typeof ENGINES;

export const runsInBatches = (engine: Engine): boolean => engine === 'spark' || engine === 'batch';

const on =
  (...engines: Engine[]) =>
  (run: Readonly<Record<string, unknown>>): boolean =>
    engines.includes((run.engine ?? 'flink') as Engine);

/** The `run` object of a pipeline file. */
export const runSettings = {
  engine: choice('Engine', 'Whose rules the run follows.', ENGINES).or('flink'),
  end: choice(
    'At the end',
    'Drain sends the watermark to infinity after the last row, so open windows fire. Hold lets the stream go quiet, as in production.',
    { drain: 'Drain', hold: 'Hold' },
  ).or('drain'),
  checkpointEvery: duration('Checkpoint every', 'Barriers leave the sources at multiples of this.', 1)
    .optional('never')
    .like('10s'),
  checkpointTimeout: duration('Checkpoint timeout', 'A checkpoint not complete by then fails.', 1)
    .or('10m')
    .when(on('flink'))
    .advanced(),
  tolerableFailures: integer(
    'Tolerable failures',
    'How many checkpoints may fail in a row. One more restarts the job.',
    0,
    1_000_000,
  )
    .or(0)
    .when(on('flink'))
    .advanced(),
  concurrentCheckpoints: integer('Concurrent checkpoints', 'How many may be under way at once.', 1, 1000)
    .or(1)
    .when(on('flink'))
    .advanced(),
  unaligned: toggle(
    'Unaligned checkpoints',
    'Barriers overtake queued records, which are saved with the state.',
  )
    .or(false)
    .when(on('flink'))
    .advanced(),
  parallelism: integer('Parallelism', 'Subtasks of each keyed node.', 1, KEY_GROUPS).or(1),
  buffer: integer('Buffer', 'Records that an edge holds before its sender must wait.', 1, 1_000_000)
    .or(1000)
    .when(on('flink'))
    .advanced(),
  faults: listOf('Crashes', 'The job loses all since its last complete checkpoint, then restarts from it.', {
    kind: choice('Kind', 'What goes wrong.', { crash: 'Crash' }).or('crash').advanced(),
    at: instant('At', 'When the job goes down, in processing time.'),
    downFor: duration('Down for', 'How long until it restarts.').or(0),
    parallelism: integer('Restart with', 'Subtasks after the restart.', 1, KEY_GROUPS).optional('the same'),
    beforeCommit: toggle(
      'Just before the commit',
      "On Spark and in a batch job, the crash lets a batch do that instant's work, and comes just before its commit. Otherwise a crash comes first in its instant.",
    )
      .or(false)
      .advanced(),
  }).or([]),
  every: duration('Trigger every', 'A batch runs at each multiple of this.', 1)
    .optional('Spark: 10s. Batch: once, at the last arrival')
    .like('10s')
    .when(on('spark', 'batch')),
  batchCost: duration('A batch takes', 'How long after its start its results appear.')
    .or(0)
    .when(on('spark', 'batch')),
  scope: choice('A batch reads', 'All history each time, or only what arrived in its own interval.', {
    all: 'All history',
    interval: 'Its interval',
  })
    .or('all')
    .when(on('batch')),
  emit: choice('Emit', 'Each window once when it closes, or every change to it.', {
    final: 'Final results',
    updates: 'Updates',
  })
    .or('final')
    .when(on('spark', 'kafka-streams')),
};

export type RunSettings = Parsed<typeof runSettings>;
