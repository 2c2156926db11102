import { field, file, integer, rows, text, timeZone, toggle, type Parsed } from '../model/settings';

export const MAX_PARTITIONS = 4096;

/** Where a source's rows come from and how they are read. */
export const sourceSettings = {
  events: rows('Rows', 'Rows kept in the pipeline file itself.').optional('none'),
  file: file('File', 'An event file, absolute or relative to the pipeline file.').optional('none'),
  eventTime: field('Event time', 'The field that says when a row happened.').optional('none'),
  arrivalTime: field('Arrival time', 'The field that says when a row reached the job.').optional(
    'file order',
  ),
  partition: field('Partition', 'Each distinct value of this field is a partition.').optional(
    'one partition',
  ),
  partitions: integer('Partitions', 'How many exist, silent ones included.', 1, MAX_PARTITIONS).optional(
    'those seen',
  ),
  timeFormat: text('Time format', 'How times are written.').or('auto').advanced(),
  timeZone: timeZone('Time zone', 'The zone of times that name none.').or('UTC').advanced(),
  replayable: toggle('Can rewind', 'Whether the job can reread rows after a crash, as from Kafka.')
    .or(true)
    .advanced(),
};

export type SourceSettings = Parsed<typeof sourceSettings>;
