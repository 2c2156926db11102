import {
  choice,
  field,
  fields,
  duration,
  group,
  instant,
  integer,
  listOf,
  number,
  sqlExpression,
  text,
  timeZone,
  toggle,
  type Parsed,
} from '../../schema/settings';
import { LIMITS } from '../limits';

export const MAX_MADE_UP_ROWS = 20_000;

const columnSettings = {
  name: text('Name', 'Case-sensitive, as in a JSON message.', 'the name of a column'),
  type: text('Type', 'As Flink SQL writes it.', 'a type such as STRING or BIGINT'),
  computed: sqlExpression('Computed as', 'It reads the columns that are not computed.')
    .optional('read from the row')
    .advanced(),
  metadata: text(
    'From the envelope',
    "A part of Kafka's message, such as timestamp, partition, offset, key or key.FIELD.",
  )
    .optional('read from the row')
    .advanced(),
  notNull: toggle('NOT NULL', 'The table promises that it always has a value.').or(false).advanced(),
};

const hintSettings = {
  column: field('Column', 'The column that this is about.'),
  among: fields('Among', 'Values that it takes often.').optional('any'),
  min: number('Least', 'For a number.', -1e15, 1e15).optional('1'),
  max: number('Most', 'For a number.', -1e15, 1e15).optional('a small one'),
  counts: toggle('Counts up', 'Each row has the next number.').or(false),
};

const madeUpSettings = {
  seed: integer('Seed', 'The same seed gives the same rows.', 0, 2 ** 32 - 1).or(1),
  start: instant('Start', 'When the first row arrives.').optional('with the real rows of other tables'),
  rows: integer('Rows', 'How many there are.', 1, MAX_MADE_UP_ROWS).or(300),
  duration: duration('Duration', 'They arrive evenly over this long.', 1).or('5m'),
  disorder: duration('Disorder', 'A row happens up to this long before it arrives.').or(0),
  partitions: integer('Partitions', 'Rows are dealt out over them.', 1, LIMITS.partitions).or(1),
  asDeclared: toggle('As in the real job', 'Flink makes up these rows too, so the table needs no file.').or(
    false,
  ),
  hints: listOf('Hints', 'Values that suit the job.', hintSettings).or([]),
};

const isDeclared = ({ columns }: Readonly<Record<string, unknown>>): boolean => columns !== undefined;

/** What makes a source a table of Flink SQL. */
export const declaredSettings = {
  table: text('Table', 'The name that its script gives it.').optional('none').when(isDeclared).advanced(),
  scriptFormat: text(
    'Format in the script',
    "What its script's options call the format, such as value.debezium-json.",
  )
    .optional('json')
    .when(isDeclared)
    .advanced(),
  topics: fields('Topics', 'Of a dump that has one of these and others too, only these are read.')
    .optional('all')
    .when((source) => isDeclared(source) || source.changelog !== undefined)
    .advanced(),
  columns: listOf(
    'Columns',
    'Read the rows as a Flink SQL table with these columns would. It then needs no event time, and a Kafka dump gives its arrival and partition.',
    columnSettings,
  )
    .optional('the fields that the rows have')
    .like({ name: 'id', type: 'STRING' })
    .advanced(),
  timestamps: choice('Timestamps', "How a TIMESTAMP column is written: 'json.timestamp-format.standard'.", {
    SQL: '2026-03-14 12:00:00',
    'ISO-8601': '2026-03-14T12:00:00',
    any: 'Either, or epoch milliseconds',
  })
    .or('SQL')
    .when(isDeclared)
    .advanced(),
  byPosition: toggle(
    'Cells by position',
    "Where a CSV file's header has other names, take its cells in order, as Flink does.",
  )
    .or(false)
    .when(isDeclared)
    .advanced(),
  arrivalZone: timeZone(
    'Zone of arrivals',
    "The zone of arrival times that name none, if it is not the session's.",
  )
    .optional('the time zone')
    .when((source) => isDeclared(source) && source.arrivalTime !== undefined)
    .advanced(),
  ignoreParseErrors: toggle(
    'Ignore parse errors',
    'An unreadable value is NULL, and an unreadable message is skipped.',
  )
    .or(false)
    .when(isDeclared)
    .advanced(),
  failOnMissingField: toggle('Fail on a missing field', 'Otherwise it is NULL.')
    .or(false)
    .when(isDeclared)
    .advanced(),
  madeUp: group(
    'Made-up rows',
    'Seeded rows of the declared types, for a table that has no others.',
    madeUpSettings,
  )
    .optional('none')
    .like({})
    .when(isDeclared)
    .advanced(),
};

export type ColumnSettings = Parsed<typeof columnSettings>;
export type Hint = Parsed<typeof hintSettings>;
export type MadeUpSettings = Parsed<typeof madeUpSettings>;

/** Whether a table's messages are Avro, so that a dump of them as JSON may wrap the values of unions. */
export function isFromAvro({ scriptFormat }: { scriptFormat?: string }): boolean {
  return scriptFormat?.includes('avro') ?? false;
}

/** Whether the rows only stand for what Flink reads, as those of a binary format do. They then cannot show that it would fail. */
export function isStandIn({ timestamps }: { timestamps: string }): boolean {
  return timestamps === 'any';
}

/** Whether a column comes from the key of a message. */
export function isOfKey({ metadata = '' }: { metadata?: string }): boolean {
  return /^key(?:\.|$)/.test(metadata);
}

/** Whether made-up rows stand in for a table's real ones. */
export function lacksRows(source: { madeUp?: MadeUpSettings; file?: string; events?: unknown }): boolean {
  return source.madeUp?.asDeclared === false && (source.file ?? source.events) === undefined;
}
