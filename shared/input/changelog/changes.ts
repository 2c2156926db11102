import { ceilTo } from '../../base/duration';
import { firstIndex } from '../../base/search';
import { identity } from '../../base/values';
import type { Work } from '../../base/work';
import { mayHave } from '../../schema/stream';
import { Kind, type Events, type Revisit, type Replay, type Table } from '../events';
import { KAFKA_ARRIVALS } from '../fields';
import type { SourceSettings } from '../source-settings';
import { inSteps } from '../steps';
import type { Images } from './images';
import { changeNotes, type Oddities } from './notes';
import { isNormalized } from './settings';

/** The records that a source gives. Each has the fields of one image, and is sent because of the same or a later one. */
class Records {
  readonly kinds: Kind[] = [];
  readonly images: number[] = [];
  readonly causes: number[] = [];

  add(kind: Kind, image: number, cause: number): number {
    this.kinds.push(kind);
    this.images.push(image);
    return this.causes.push(cause) - 1;
  }
}

interface Reading {
  events: Events;
  images: Images;
  source: SourceSettings;
  /** By key, the record that is its row now. */
  latest: Map<string, number>;
  records: Records;
  odd: Oddities;
  revisits: Revisit[];
}

/** As Flink's ChangelogNormalize: an old row comes from the state, and a message that changes nothing is passed over. */
function normalize(
  { events, images, source, latest, records, odd, revisits }: Reading,
  image: number,
  key: string,
): void {
  const { arrivalTimes, table } = events;
  const { ttl, columns, compared } = source;
  // The new half of the update follows, and says all.
  if (images.kinds[image] === Kind.Before) return;
  const kept = latest.get(key);
  let old = kept === undefined ? undefined : records.images[kept]!;
  if (old !== undefined && ttl !== undefined) {
    const arrival = arrivalTimes[image]!;
    const idle = arrival - arrivalTimes[old]!;
    const isForgotten = idle >= ttl;
    revisits.push({
      kept: kept!,
      arrival,
      place: () => table.place(image),
      row: records.kinds.length,
      isForgotten,
    });
    if (isForgotten) {
      odd.forgotten.push({ image, idle });
      old = undefined;
    }
  }
  if (images.kinds[image] === Kind.Delete) {
    if (old !== undefined) records.add(Kind.Delete, old, image);
    return void latest.delete(key);
  }
  const content = (row: number): string =>
    identity(
      compared?.map((field) => table.reader(field)?.(row) ?? null) ?? {
        ...table.row(row),
        ...(!columns && { kafka: null }),
      },
    );
  // With a time to live an equal row is sent all the same, so that the state downstream stays alive.
  const sendsEqual = source.sendsEqualRows ?? ttl !== undefined;
  if (old !== undefined && !sendsEqual && content(old) === content(image)) return;
  if (old !== undefined) records.add(Kind.Before, old, image);
  latest.set(key, records.add(old === undefined ? Kind.Insert : Kind.After, image, image));
}

/** Upserts as the versions of a temporal join, to which a tombstone matters for its own time alone. */
function asVersion({ events, images, latest, records, odd }: Reading, image: number, key: string): void {
  const old = latest.get(key);
  if (images.kinds[image] !== Kind.Delete) {
    if (old !== undefined) records.add(Kind.Before, records.images[old]!, image);
    latest.set(key, records.add(old === undefined ? Kind.Insert : Kind.After, image, image));
  } else if (Number.isNaN(events.eventTimes[image])) odd.untimed.push(image);
  else {
    records.add(Kind.Delete, image, image);
    latest.delete(key);
  }
}

/** An envelope says itself what it takes back. Flink believes it. */
function passOn({ images, source, latest, records, odd, events }: Reading, image: number, key: string): void {
  const old = records.images[latest.get(key) ?? -1];
  let same = image;
  if (!images.isRetraction(image)) {
    if (old !== undefined && source.primaryKey) odd.repeated.push(image);
    latest.set(key, records.kinds.length);
  } else if (old === undefined) odd.unknown.push(image);
  else if (source.primaryKey && differs(events.table, source, old, image))
    (hasOnlyKey(events.table, source, image) ? odd.partial : odd.stale).push(image);
  // So it has the time of the row that it takes back, even where that comes from the envelope.
  else if (!source.columns) same = old;
  if (images.isRetraction(image) && source.primaryKey) latest.delete(key);
  records.add(images.kinds[image]!, same, image);
}

function hasOnlyKey(table: Table, { columns, primaryKey }: SourceSettings, image: number): boolean {
  const stored = columns?.filter(({ computed, metadata }) => (computed ?? metadata) === undefined);
  return Object.entries(table.row(image)).every(
    ([field, value]) =>
      value === null || primaryKey!.includes(field) || stored?.some(({ name }) => name === field) === false,
  );
}

function differs(table: Table, { columns }: SourceSettings, one: number, other: number): boolean {
  if (!columns) return identity(table.row(one)) !== identity(table.row(other));
  return columns.some(({ name, computed, metadata }) => {
    const read = table.reader(name)!;
    return (computed ?? metadata) === undefined && identity(read(one)) !== identity(read(other));
  });
}

function tableOf(table: Table, { images, causes }: Records): Table {
  return {
    length: images.length,
    fields: table.fields,
    tombstones: [],
    file: table.file,
    reader(field) {
      const read = mayHave(table, field) ? table.reader(field) : undefined;
      return read && ((row) => read(images[row]!));
    },
    row: (index) => table.row(images[index]!),
    place: (index) => table.place(causes[index]!),
  };
}

function lastArrivalOf(
  { order, arrivalTimes, arrivalField }: Events,
  { messages }: Images,
  source: SourceSettings,
): number {
  const last = arrivalTimes[order.at(-1) ?? 0] ?? 0;
  const final = messages.length - 1;
  const isTrailing =
    arrivalField !== undefined &&
    KAFKA_ARRIVALS.includes(arrivalField) &&
    !source.backfill &&
    final >= 0 &&
    messages.isTombstone(final);
  const stamp = isTrailing ? messages.reader(arrivalField)!(final) : null;
  return typeof stamp === 'number' ? Math.max(last, stamp) : last;
}

/** See `ChangeLog.taken`. `causes` are those of the records from `first` on, which `order` gave. */
function takenByRows(
  { partitionOf }: Events,
  images: Images,
  order: Uint32Array,
  causes: readonly number[],
  first: number,
): Uint32Array {
  const { messageOf } = images;
  const taken = new Uint32Array(causes.length);
  const [passed, lastRows] = [new Map<number, number>(), new Map<number, number>()];
  let [row, message] = [first, -1];
  for (const image of order) {
    const partition = partitionOf[image]!;
    if (messageOf[image] !== message)
      passed.set(partition, (passed.get(partition) ?? 0) + images.messagesWith(image));
    message = messageOf[image]!;
    for (; causes[row] === image; row++) {
      taken[row] = passed.get(partition)!;
      passed.set(partition, 0);
      lastRows.set(partition, row);
    }
  }
  for (const [partition, last] of lastRows) taken[last]! += passed.get(partition)!;
  return taken;
}

const noOddities = (): Oddities => ({
  forgotten: [],
  untimed: [],
  repeated: [],
  unknown: [],
  partial: [],
  stale: [],
});

/**
 * From a changelog's images, in their order of arrival, to a stream in which each retraction has the whole old row.
 * The messages that a replay passes over keep their rows in the table, so that those have the same numbers in any run.
 */
export function* asChanges(
  logged: Events,
  images: Images,
  source: SourceSettings,
  keyOf: (image: number) => string,
  replay: Replay = {},
): Work<Events> {
  const { from = -Infinity, resumes, readAt, every } = replay;
  const { eventTimes, partitionOf } = logged;
  const clock = (arrival: number): number => (readAt && arrival >= from ? readAt(arrival) : arrival);
  const arrivalTimes = logged.arrivalTimes.map(clock);
  const events = { ...logged, arrivalTimes };
  const cut = firstIndex(
    0,
    logged.order.length,
    (place) => logged.arrivalTimes[logged.order[place]!]! >= from,
  );
  const order = logged.order.subarray(cut);

  const [records, latest] = [new Records(), new Map<string, number>()];
  const step = isNormalized(source) ? normalize : source.changelog === 'upsert' ? asVersion : passOn;
  function* follow(part: Uint32Array): Work<Reading> {
    const reading = { events, images, source, latest, records, odd: noOddities(), revisits: [] };
    let end = -Infinity;
    yield* inSteps('Following changes', part.length, (first, last) => {
      for (const image of part.subarray(first, last)) {
        if (every !== undefined && arrivalTimes[image]! > end) {
          end = ceilTo(arrivalTimes[image]!, every);
          latest.clear();
        }
        step(reading, image, keyOf(image));
      }
    });
    return reading;
  }
  yield* follow(logged.order.subarray(0, cut));
  if (!resumes) latest.clear();
  const first = records.causes.length;
  const { odd, revisits } = yield* follow(order);

  const { causes } = records;
  const timeOf = (image: number, otherwise: number): number =>
    Number.isNaN(eventTimes[image]) ? otherwise : eventTimes[image]!;
  const timed = source.eventTime === undefined ? causes : records.images;
  const times = Float64Array.from(timed, (image) => timeOf(image, logged.arrivalTimes[image]!));
  return {
    ...events,
    table: tableOf(events.table, records),
    eventTimes: times,
    arrivalTimes: Float64Array.from(causes, (cause) => arrivalTimes[cause]!),
    partitionOf: Uint16Array.from(causes, (cause) => partitionOf[cause]!),
    order: Uint32Array.from(causes.keys()).subarray(first),
    changes: Uint8Array.from(records.kinds),
    messageOf: Uint32Array.from(causes, (cause) => images.messageOf[cause]!),
    lastArrival: clock(lastArrivalOf(logged, images, source)),
    log: {
      arrivals: [...order].flatMap((image, place) =>
        images.messageOf[image] === images.messageOf[order[place - 1] ?? -1]
          ? []
          : Array.from({ length: images.messagesWith(image) }, () => arrivalTimes[image]!),
      ),
      taken: takenByRows(logged, images, order, causes, first),
      revisits,
      messages: images.messages,
      held: () => ({
        ...logged,
        changes: Uint8Array.from(images.kinds),
        messageOf: Uint32Array.from(images.messageOf),
      }),
      kindsIn(message) {
        const own = [...images.messageOf.keys()].filter((image) => images.messageOf[image] === message);
        return own.every((image) => logged.order.includes(image))
          ? own.map((image) => images.kinds[image]!)
          : undefined;
      },
      replayed: (more) => asChanges(logged, images, source, keyOf, { ...replay, ...more }),
    },
    ownTimes: Float64Array.from(causes, (cause, row) =>
      timeOf(cause, source.columns ? times[row]! : Math.max(times[row]!, logged.arrivalTimes[cause]!)),
    ),
    notes: [...events.notes, ...changeNotes(odd, images, order, source)],
  };
}
