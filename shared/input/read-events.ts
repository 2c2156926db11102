import { BadInput } from '../base/problem';
import type { Row } from '../base/values';
import { count, list, quote } from '../base/words';
import type { Work } from '../base/work';
import { asBackfill, estimateArrivals, fileOrderNotes, keepLogOrder } from './arrivals';
import { readDeclared } from './declared/read';
import type { Events, InputNote, Table } from './events';
import { badRow, namedField, type NamedField } from './fields';
import { assignPartitions } from './partitions';
import type { GenerateSettings, SourceSettings } from './source-settings';
import { sortByTime } from './steps';
import { TimeReader } from './time/time-reader';
import { skippedNote, type TimedRows } from './timed-rows';

type Origin =
  { events: Row[] } | { file: string } | { generate: GenerateSettings } | { madeUp: SourceSettings };

const ORIGINS: Record<string, string> = { file: 'a file', events: 'typed rows', generate: 'a generator' };

/** The one place that a source's rows come from. */
export function originOf(source: SourceSettings): Origin {
  const { events, file, generate } = source;
  const given = [events && { events }, file !== undefined && { file }, generate && { generate }].filter(
    (origin) => typeof origin === 'object',
  );
  if (given.length === 1) return given[0]!;
  if (given.length === 0 && source.madeUp) return { madeUp: source };
  const names = given.flatMap((origin) => Object.keys(origin));
  const worded = (name: (origin: string) => string): string =>
    given.length === 0
      ? `This source has no rows yet. Give it ${list(Object.keys(ORIGINS).map(name), 'or')}.`
      : `A source takes its rows from one place, but this has ${list(names.map(name))}. Keep one.`;
  throw new BadInput({
    setting: [names[1] ?? 'file'],
    message: worded((origin) => ORIGINS[origin]!),
    inFile: worded(quote),
  });
}

/** For a source with no declared columns, whose times are read in whatever form they have. */
function* readTimes(table: Table, source: SourceSettings): Work<TimedRows> {
  const named = (setting: 'eventTime' | 'arrivalTime' | 'partition'): NamedField | undefined =>
    source[setting] === undefined ? undefined : namedField(table, setting, source[setting]);
  const [event, arrival, partition] = [named('eventTime'), named('arrivalTime'), named('partition')];
  if (!event) {
    const fields = table.fields.length > 0 ? `: ${list(table.fields.map(quote), 'or', 12)}` : '';
    const message = `This needs the field that says when a row happened${fields}.`;
    throw new BadInput({ setting: ['eventTime'], message });
  }

  const reader = new TimeReader(table, arrival ? [event, arrival] : [event], source);
  const eventTimes = yield* reader.read(event);
  const stated = arrival && (yield* reader.read(arrival));
  const { rows, firstBad } = readableRows(eventTimes, stated ?? eventTimes);
  const skipped = table.length - rows.length + (table.file?.unreadable ?? 0);
  const notes: InputNote[] = [...reader.notes];
  if (skipped > 0) {
    const field = Number.isNaN(eventTimes[firstBad]) ? event : arrival!;
    const first =
      table.file?.firstUnreadable ??
      badRow(table, field, firstBad, reader.whyUnreadable(field, firstBad)).problem;
    if (rows.length === 0 || !source.skipUnreadable) {
      const advice = adviceOnSkipping(skipped, rows.length);
      const remedy = rows.length > 0 ? { setting: ['skipUnreadable'], values: [true] } : undefined;
      throw new BadInput({ file: table.file?.name, ...first, message: first.message + advice, remedy });
    }
    notes.push(skippedNote(skipped, first));
  }
  return { table, rows, eventTimes, stated, arrival, partition, skipped, notes };
}

/** Gives each row of a source's table its times and its partition, and puts the rows in order of arrival. */
export function* readEvents(raw: Table, written: SourceSettings): Work<Events> {
  const source = withGeneratedFields(written);
  const timed = yield* (source.columns ? readDeclared : readTimes)(raw, source);
  const { table, rows, eventTimes, stated, arrival, partition, skipped } = timed;
  const notes = [...(raw.file?.notes ?? []), ...timed.notes];

  const { partitionOf, partitions } = yield* assignPartitions(raw, rows, partition, source.partitions);
  const kafkaClock = table.file?.kafkaClock;
  let arrivalTimes = stated ?? estimateArrivals(rows, eventTimes);
  if (stated && kafkaClock) arrivalTimes = yield* keepLogOrder(raw, rows, stated, partitionOf);
  const events: Events = {
    table,
    eventTimes,
    arrivalTimes,
    partitionOf,
    partitions,
    order: yield* sortByTime(rows, arrivalTimes),
    skipped,
    arrivalField: arrival?.name,
    partitionField: partition?.name,
    arrivalEstimated: !arrival || (kafkaClock === 'producer' && arrival.name === 'kafka.timestamp'),
    notes,
  };
  if (!arrival) notes.push(...fileOrderNotes(events));
  return source.backfill ? yield* asBackfill(events, source.backfill) : events;
}

/** A generator's rows say what they are, whatever is left over from a file that the source had before. */
function withGeneratedFields(source: SourceSettings): SourceSettings {
  if (!source.generate) return source;
  const { partitions } = source.generate;
  return {
    ...source,
    eventTime: source.columns ? source.eventTime : 'ts',
    arrivalTime: 'at',
    partition: 'partition',
    partitions,
    timeFormat: 'auto',
  };
}

function readableRows(times: Float64Array, others: Float64Array): { rows: Uint32Array; firstBad: number } {
  const rows = new Uint32Array(times.length);
  let length = 0;
  let firstBad = -1;
  for (let row = 0; row < times.length; row++) {
    if (!Number.isNaN(times[row]! + others[row]!)) rows[length++] = row;
    else if (firstBad < 0) firstBad = row;
  }
  return { rows: rows.subarray(0, length), firstBad };
}

function adviceOnSkipping(unreadable: number, readable: number): string {
  if (readable === 0) return unreadable > 1 ? ' No other row can be read either.' : '';
  const rows = unreadable === 1 ? 'this row' : `the ${count(unreadable, 'unreadable row')}`;
  return ` The run can go on without ${rows}.`;
}
