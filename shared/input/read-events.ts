import { BadInput, type Problem } from '../base/problem';
import type { Row } from '../base/values';
import { count, list, quote } from '../base/words';
import type { Work } from '../base/work';
import { asBackfill, estimateArrivals, fastClockNotes, fileOrderNotes, keepLogOrder } from './arrivals';
import { asChanges } from './changelog/changes';
import { Images } from './changelog/images';
import { keptInOrder, placeMessages, wholeMessages } from './changelog/order';
import { captureTimeOf } from './changelog/recognise';
import { readDeclared, steadily } from './declared/read';
import { lacksRows } from './declared/settings';
import type { Events, InputNote, Table } from './events';
import { badRow, namedField, namedTime, type NamedField } from './fields';
import { assignPartitions } from './partitions';
import { keyReader, repeatedKeyNotes } from './primary-key';
import type { GenerateSettings, SourceSettings } from './source-settings';
import { sortByTime } from './steps';
import { dateAloneNotes } from './time/date-and-clock';
import { TimeReader } from './time/time-reader';
import { skippedNote, type TimedRows } from './timed-rows';
import { topicNotes } from './topics';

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

const NO_TIMES: InputNote = {
  code: 'no-times',
  severity: 'notice',
  message:
    'No field says when these changes happened or arrived, so this run reads them a second or two apart.',
};

/** For a source with no declared columns, whose times are read in whatever form they have. */
function* readTimes(table: Table, source: SourceSettings): Work<TimedRows> {
  const [fault] = table.faults ?? [];
  const broken =
    table.file?.firstUnreadable ?? (fault && { place: table.place(fault[0]), message: fault[1] });
  // Then it has no fields either, which is the lesser news.
  if (fault && table.faults!.size === table.length) throw unreadable(table, broken!, table.length, 0);
  const named = (
    setting: 'eventTime' | 'arrivalTime' | 'partition',
    find = namedTime,
  ): NamedField | undefined =>
    source.static || source[setting] === undefined ? undefined : find(table, setting, source[setting]);
  const [event, arrival, partition] = [
    named('eventTime'),
    named('arrivalTime'),
    named('partition', namedField),
  ];
  if (!event && !source.static && !source.changelog) {
    const fields = table.fields.length > 0 ? `: ${list(table.fields.map(quote), 'or', 12)}` : '';
    const message = `This needs the field that says when a row happened${fields}.`;
    throw new BadInput({ setting: ['eventTime'], message });
  }

  const reader = new TimeReader(
    table,
    [event, arrival].filter((field) => field !== undefined),
    source,
  );
  const read = event && (yield* reader.read(event));
  const stated = arrival && (yield* reader.read(arrival));
  const eventTimes = read ?? stated ?? new Float64Array(table.length).map((_, row) => steadily(source, row));
  const { rows, firstBad } = readableRows(table, eventTimes, stated ?? eventTimes);
  const skipped = table.length - rows.length + (table.file?.unreadable ?? 0);
  const notes: InputNote[] = [...reader.notes, ...(event ? dateAloneNotes(table, event.name) : [])];
  const isUntimed = !event && !arrival && !source.static;
  if (isUntimed) notes.push(NO_TIMES);
  if (skipped > 0) {
    const field = Number.isNaN(eventTimes[firstBad]) ? (event ?? arrival!) : arrival!;
    const first = broken ?? badRow(table, field, firstBad, reader.whyUnreadable(field, firstBad)).problem;
    if (rows.length === 0 || !source.skipUnreadable) throw unreadable(table, first, skipped, rows.length);
    notes.push(skippedNote(skipped, first));
  }
  return { table, rows, eventTimes, stated, arrival, partition, skipped, notes, isUntimed };
}

function unreadable(table: Table, first: Problem, skipped: number, readable: number): BadInput {
  const message = first.message + adviceOnSkipping(skipped, readable);
  const remedy = readable > 0 ? { setting: ['skipUnreadable'], values: [true] } : undefined;
  return new BadInput({ file: table.file?.name, ...first, message, remedy });
}

/** Gives each row of a source's table its times and its partition, and puts the rows in order of arrival. */
export function* readEvents(raw: Table, written: SourceSettings): Work<Events> {
  const source = withGeneratedFields(written);
  if (source.changelog) return yield* readChanges(yield* Images.of(raw, source), source);
  const timed = yield* (source.columns ? readDeclared : readTimes)(raw, source);
  const { rows, eventTimes, stated, arrival, partition } = timed;
  const placed = yield* assignPartitions(raw, rows, partition, source.static ? undefined : source.partitions);
  let arrivalTimes = stated ?? estimateArrivals(rows, eventTimes);
  if (stated && raw.file?.kafkaClock)
    arrivalTimes = yield* keepLogOrder(raw, rows, stated, placed.partitionOf);
  const events = yield* eventsOf(
    timed,
    placed,
    arrivalTimes,
    source,
    lacksRows(source) ? [] : repeatedKeyNotes(timed, source),
  );
  if (source.static)
    return {
      ...events,
      arrivalEstimated: false,
      isStatic: true,
      notes: [...events.notes, ...totalNotes(raw)],
    };
  const noted = {
    ...events,
    notes: [...events.notes, ...(arrival ? fastClockNotes(timed, events) : fileOrderNotes(events))],
  };
  return source.backfill ? yield* asBackfill(noted, source.backfill) : noted;
}

/** A spreadsheet's last line may be its sums. Only its lack of a time would have stopped it. */
function totalNotes(table: Table): InputNote[] {
  const last = table.length - 1;
  const first = table.file?.cells && table.reader(table.fields[0]!)!(last);
  if (typeof first !== 'string' || !/^(?:grand )?(?:totals?|sum)\W*$/i.test(first)) return [];
  const message = `The last row, in ${table.place(last)}, starts with ${quote(first)}, and is read as a row of the table. If it holds the sums, remove it.`;
  return [{ code: 'total-row', severity: 'warning', message }];
}

/** The same for a changelog, whose order is part of what it says: nothing may move a change before an earlier one of its key. */
function* readChanges(images: Images, source: SourceSettings): Work<Events> {
  const read = yield* source.columns
    ? readDeclared(images, source, captureTimeOf(images, source))
    : readTimes(images, source);
  const timed = { ...read, rows: wholeMessages(images, read.rows) };
  const { table, rows, eventTimes, stated, partition } = timed;
  const keyOf = keyReader(table, source);
  const named = rows.filter((row) => !images.isPartial(row) || partition?.read(row) !== null);
  const placed = yield* assignPartitions(images, named, partition, source.partitions);
  const isSplit = placed.partitions.length > 1;
  if (isSplit) placeMessages(images, timed, placed.partitionOf, keyOf);

  const lanes = [(row: number) => placed.partitionOf[row]!, ...(isSplit ? [keyOf] : [])];
  // A dump is in order within each of Kafka's partitions, but not from one to another.
  const logOf = images.reader('kafka.partition');
  const kept = !stated ? [() => 0] : logOf ? [logOf] : lanes;
  let events = yield* eventsOf(
    timed,
    placed,
    keptInOrder(images, rows, stated ?? eventTimes, kept),
    source,
    topicNotes(images.ofOtherTopics, source),
  );
  if (source.backfill) {
    const backlog = yield* asBackfill(events, source.backfill);
    const arrivalTimes = keptInOrder(images, events.order, backlog.arrivalTimes, lanes);
    events = { ...events, arrivalTimes, order: yield* sortByTime(events.order, arrivalTimes) };
  }
  return yield* asChanges(events, images, source, keyOf);
}

function* eventsOf(
  { table, rows, eventTimes, arrival, partition, skipped, notes, isUntimed }: TimedRows,
  placed: Pick<Events, 'partitionOf' | 'partitions'>,
  arrivalTimes: Float64Array,
  source: SourceSettings,
  more: readonly InputNote[],
): Work<Events> {
  return {
    table,
    eventTimes,
    arrivalTimes,
    ...placed,
    order: yield* sortByTime(rows, arrivalTimes),
    skipped,
    isUntimed: isUntimed && (source.table ?? source.changelog) !== undefined,
    arrivalField: arrival?.name,
    partitionField: partition?.name,
    arrivalEstimated:
      !arrival || (table.file?.kafkaClock === 'producer' && arrival.name === 'kafka.timestamp'),
    notes: [...(table.file?.notes ?? []), ...notes, ...more],
  };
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
    changelog: undefined,
    static: false,
  };
}

function readableRows(
  table: Table,
  times: Float64Array,
  others: Float64Array,
): { rows: Uint32Array; firstBad: number } {
  const rows = new Uint32Array(times.length);
  let length = 0;
  let firstBad = -1;
  for (let row = 0; row < times.length; row++) {
    const isTimed = !Number.isNaN(times[row]! + others[row]!) || table.isPartial?.(row);
    if (isTimed && !table.faults?.has(row)) rows[length++] = row;
    else if (firstBad < 0) firstBad = row;
  }
  return { rows: rows.subarray(0, length), firstBad };
}

function adviceOnSkipping(unreadable: number, readable: number): string {
  if (readable === 0) return unreadable > 1 ? ' No other row can be read either.' : '';
  const rows = unreadable === 1 ? 'this row' : `the ${count(unreadable, 'unreadable row')}`;
  return ` The run can go on without ${rows}.`;
}
