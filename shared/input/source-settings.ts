import * as z from 'zod/mini';
import { KEY_GROUPS } from '../schema/run-settings';
import {
  duration,
  field,
  file,
  group,
  instant,
  integer,
  number,
  rows,
  Setting,
  text,
  timeField,
  timeZone,
  toggle,
  variant,
  type Parsed,
} from '../schema/settings';
import { tableSettings } from './changelog/settings';
import { declaredSettings } from './declared/settings';
import { fileSettings } from './file-settings';
import { LIMITS } from './limits';

export const MAX_PARTITIONS = LIMITS.partitions;

const delay = variant('Delay', 'How long a row takes from happening to arriving.', {
  none: { label: 'None', settings: {} },
  uniform: {
    label: 'Even, up to a limit',
    settings: { max: duration('Longest', 'No row takes longer.').or('3s') },
  },
  exponential: {
    label: 'Mostly short',
    settings: { mean: duration('Average', 'One row in 100 takes over 4.6 times as long.').or('1s') },
  },
  lognormal: {
    label: 'Long tail',
    settings: {
      median: duration('Median', 'Half of the rows take longer.', 1).or('500ms'),
      p99: duration('99th percentile', 'One row in 100 takes longer.', 1).or('10s'),
    },
  },
});

const generateSettings = {
  seed: integer('Seed', 'The same seed gives the same rows.', 0, 2 ** 32 - 1).or(1),
  start: instant('Start', 'When the first rows happen.').or('2026-01-01T12:00:00Z').advanced(),
  rate: number('Rows a second', 'The average over all keys.', 0.0001, 1_000_000).or(2),
  duration: duration('Duration', 'How long rows go on happening.', 1).or('5m'),
  keys: integer('Keys', 'How many distinct keys there are.', 1, LIMITS.generatedRows).or(4),
  skew: number('Skew', 'At 0 all keys are equally busy; at 2 the first has most rows.', 0, 5).or(0),
  partitions: integer('Partitions', 'Keys are dealt out over them.', 1, MAX_PARTITIONS).or(1),
  delay: delay.or({ kind: 'exponential', mean: '1s' }),
  offline: group('Offline clients', 'Some keys lose their connection once, then upload what they kept.', {
    share: number('Share of keys', 'From 0 to 1, rounded up to a whole key.', 0, 1).or(0.25),
    for: duration('Offline for', 'How long each stays away.', 1).or('1m'),
  })
    .optional('none')
    .like({ share: 0.25, for: '1m' }),
  silence: group('Silent partition', 'One partition stops getting rows.', {
    partition: integer('Partition', 'Counted from 0.', 0, MAX_PARTITIONS - 1).or(0),
    after: duration('After', 'Counted from the start.').or('1m'),
    for: duration('Silent for', 'How long until it gets rows again.', 1).optional('ever').like('2m'),
  })
    .optional('none')
    .like({ partition: 0, after: '1m' }),
  clockAhead: group('Clock ahead', 'The clock of the last key jumps ahead and stays there.', {
    by: duration('Ahead by', 'What it adds to each event time.', 1).or('1h'),
    after: duration('After', 'Counted from the start.').or('1m'),
  })
    .optional('none')
    .like({ by: '1h', after: '1m' }),
};

/** Partitions are often numbered, so a file may write the name without quotes. */
function partitionName(label: string, help: string): Setting<string> {
  const { schema, about } = text(label, help, 'the name of a partition');
  return new Setting(
    z.pipe(
      z.transform((name) => (typeof name === 'number' ? String(name) : name)),
      schema,
    ),
    about,
  );
}

const backfillSettings = {
  speed: number('Speed', 'How many times faster than they first came the rows are read.', 1, 1e6).or(10),
  partition: partitionName('Racing partition', 'The one that gets ahead.').optional('the first'),
  lead: number('Lead', 'How many times faster than the others it is read.', 1, 1e6).or(10),
};

const isRead = ({ generate }: Readonly<Record<string, unknown>>): boolean => generate === undefined;
const isStream = (source: Readonly<Record<string, unknown>>): boolean => source.static !== true;
const isTimed = (source: Readonly<Record<string, unknown>>): boolean => isRead(source) && isStream(source);

/** Where a source's rows come from and how they are read. */
export const sourceSettings = {
  events: rows('Rows', 'Rows kept in the pipeline file itself.').optional('none'),
  file: file(
    'File',
    'An event file or a folder of parts, absolute or relative to the pipeline file.',
  ).optional('none'),
  generate: group('Generator', 'Made-up rows with ts, at, partition, key and value.', generateSettings)
    .optional('none')
    .like({}),
  ...tableSettings,
  eventTime: timeField('Event time', 'The field that says when a row happened, or a date and a clock.')
    .optional('none')
    .when(isTimed),
  arrivalTime: timeField('Arrival time', 'The field that says when a row reached the job.')
    .optional('file order')
    .when(isTimed),
  partition: field('Partition', 'Each distinct value of this field is a partition.')
    .optional('one partition')
    .when(isTimed),
  partitions: integer('Partitions', 'How many exist, silent ones included.', 1, MAX_PARTITIONS)
    .optional('those seen')
    .when(isTimed),
  parallelism: integer(
    'Parallelism',
    'Subtasks that share the partitions. One that gets none holds the watermark back, unless it can go idle.',
    1,
    KEY_GROUPS,
  )
    .optional('1')
    .when(isStream),
  backfill: group(
    'Backfill',
    'Read the rows again as a backlog, one partition racing ahead.',
    backfillSettings,
  )
    .optional('as they came')
    .like({ speed: 10, lead: 10 })
    .when(isStream),
  timeFormat: text(
    'Time format',
    'How times are written: auto, a unit such as seconds, day-first, month-first, or a pattern such as dd/MM/yyyy HH:mm.',
  )
    .or('auto')
    .when(isRead)
    .advanced(),
  timeZone: timeZone('Time zone', 'The zone of times that name none.').or('UTC').when(isRead).advanced(),
  ...fileSettings,
  skipUnreadable: toggle('Skip unreadable rows', 'Count them and go on, instead of stopping at the first.')
    .or(false)
    .when(isRead)
    .advanced(),
  replayable: toggle('Can rewind', 'Whether the job can reread rows after a crash, as from Kafka.')
    .or(true)
    .when(isStream)
    .advanced(),
  ...declaredSettings,
};

export type SourceSettings = Parsed<typeof sourceSettings> & {
  /** Set by an engine whose tables pass on a row that changes nothing. */
  sendsEqualRows?: boolean;
  /** Set by a run: when the first row comes, if none has a time. */
  start?: number;
};
export type GenerateSettings = Parsed<typeof generateSettings>;
export type BackfillSettings = Parsed<typeof backfillSettings>;
