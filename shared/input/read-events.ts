import { BadInput } from '../base/problem';
import type { Row } from '../base/values';
import { count, list, quote } from '../base/words';
import type { Work } from '../base/work';
import { asBackfill, estimateArrivals, fileOrderNotes, keepLogOrder } from './arrivals';
import type { Events, InputNote, Table } from './events';
import { badRow, namedField, type NamedField } from './fields';
import { assignPartitions } from './partitions';
import type { GenerateSettings, SourceSettings } from './source-settings';
import { sortByTime } from './steps';
import { TimeReader } from './time/time-reader';

type Origin = { events: Row[] } | { file: string } | { generate: GenerateSettings };

const ORIGINS: Record<string, string> = { file: 'a file', events: 'typed rows', generate: 'a generator' };

/** The one place that a source's rows come from. */
export function originOf({ events, file, generate }: SourceSettings): Origin {
  const given = [events && { events }, file !== undefined && { file }, generate && { generate }].filter(
    (origin) => typeof origin === 'object',
  );
  if (given.length === 1) return given[0]!;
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

/** Gives each row of a source's table its times and its partition, and puts the rows in order of arrival. */
export function* readEvents(table: Table, written: SourceSettings): Work<Events> {
  const source = withGeneratedFields(written);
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
  const notes: InputNote[] = [...(table.file?.notes ?? []), ...reader.notes];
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
    const message = `Skipped ${count(skipped, 'unreadable row')}, such as ${first.place}: ${first.message}`;
    notes.push({ code: 'skipped-rows', severity: 'notice', message });
  }

  const { partitionOf, partitions } = yield* assignPartitions(table, rows, partition, source.partitions);
  const kafkaClock = table.file?.kafkaClock;
  let arrivalTimes = stated ?? estimateArrivals(rows, eventTimes);
  if (stated && kafkaClock) arrivalTimes = yield* keepLogOrder(table, rows, stated, partitionOf);
  const events: Events = {
    table,
    eventTimes,
    arrivalTimes,
    partitionOf,
    partitions,
    order: yield* sortByTime(rows, arrivalTimes),
    skipped,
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
    eventTime: 'ts',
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
