import { Closing, type Deadlines, type Span } from '../decisions';
import type { Frames } from '../frames';
import { NO_ENTRY, NO_RECEPTION } from '../logs/entries';
import { NO_WRITE } from '../logs/writes';
import { NO_RECORD } from '../records';
import type { NodeRecorder } from './node-recorder';

/** An operator's handle on a window or a record in its state. */
export interface Entry extends Span, Readonly<Deadlines> {
  /** Its place in the node's log. */
  readonly id: number;
  readonly key: number;
  /** For a record: which it is, the input and the reception that brought it, and its place in the order of arrival. */
  readonly record: number;
  readonly input: number;
  readonly reception: number;
  readonly order: number;
  readonly lastWrite: number;
  /** For a window that was cut by a wall clock, its bounds on that. */
  readonly wall?: Span;
  /** When its time to live last started, by the clock. */
  written?: number;
}

/** In records sent. An entry takes far more of the heap. */
const WORK_OF_ENTRY = 8;

type Mutable<T> = { -readonly [Field in keyof T]: T[Field] };

function entryOf(key: number, start: number, end: number, { due, expires }: Deadlines): Mutable<Entry> {
  return {
    id: NO_ENTRY,
    key,
    start,
    end,
    due,
    expires,
    record: NO_RECORD,
    input: 0,
    reception: NO_RECEPTION,
    order: 0,
    lastWrite: NO_WRITE,
  };
}

/** Field by field, which is several times as fast as a spread, and gives an object of the same shape. */
export function copyOf(entry: Entry): Mutable<Entry> {
  const copy = entryOf(entry.key, entry.start, entry.end, entry);
  copy.id = entry.id;
  copy.record = entry.record;
  copy.input = entry.input;
  copy.reception = entry.reception;
  copy.order = entry.order;
  copy.lastWrite = entry.lastWrite;
  if (entry.ordinal !== undefined) copy.ordinal = entry.ordinal;
  if (entry.wall) copy.wall = entry.wall;
  if (entry.written !== undefined) copy.written = entry.written;
  return copy;
}

/** Records what one subtask puts into its state and takes out of it. */
export class EntryRecorder {
  constructor(
    private readonly log: NodeRecorder,
    private readonly frames: Frames,
    private readonly subtask: number,
    private readonly meter: { spend(work: number): void },
  ) {}

  openWindow(key: number, { start, end, ordinal }: Span, deadlines: Deadlines, wall?: Span): Entry {
    const entry = entryOf(key, start, end, deadlines);
    if (ordinal !== undefined) entry.ordinal = ordinal;
    if (wall) entry.wall = wall;
    return this.open(entry);
  }

  /** Keeps the record in hand, whose event time is `time`. */
  keep(record: number, key: number, input: number, time: number, deadlines: Deadlines): Entry {
    const entry = entryOf(key, time, time, deadlines);
    entry.record = record;
    entry.input = input;
    entry.reception = this.log.received.length - 1;
    entry.order = this.log.order;
    return this.open(entry);
  }

  /** A new handle on a record that it kept until further notice, for an operator that has too many to hold one for each. */
  kept(id: number): Entry {
    const { key, start, expires, record, input, reception } = this.log.entries;
    const entry = entryOf(key.at(id), start.at(id), start.at(id), { expires: expires.at(id) });
    entry.id = id;
    entry.record = record.at(id);
    entry.input = input.at(id);
    entry.reception = reception.at(id);
    entry.order = this.log.receivedBefore + entry.reception + 1;
    return entry;
  }

  /** Folds the record in hand into a window or any other entry. It is then in what fires from that entry. */
  add(window: Entry, record: number, frame = this.frames.last): void {
    this.wrote(window, this.log.writes.add(frame, window, record));
  }

  /**
   * Folds it into `count` windows from `first` on, by their links. Their newest writes must follow `lastWrite` in turn.
   * Gives the new write of the first, and leaves it to the operator to say that it `wrote` each.
   */
  spread({ id }: Entry, lastWrite: number, count: number, record: number): number {
    return this.log.writes.spread(this.frames.last, { id, lastWrite }, count, record);
  }

  link(window: Entry, next: Entry): void {
    this.log.writes.link(window.id, next.id);
  }

  wrote(window: Entry, write: number): void {
    (window as Mutable<Entry>).lastWrite = write;
    this.log.entries.lastWrite.set(window.id, write);
  }

  /** For an operator that puts off work on its entries. `catchUp` is called before they are saved or read. */
  defer(catchUp: () => void): void {
    this.log.entries.defer(catchUp);
  }

  clear(window: Entry): void {
    this.wrote(window, this.log.writes.clear(this.frames.last, window));
  }

  /** Closes `part`, whose records are now those of `window`. */
  merge(window: Entry, part: Entry): void {
    this.close(part, Closing.Merged);
    this.log.entries.mergedInto.set(part.id, window.id);
    const first = window.lastWrite === NO_WRITE;
    this.wrote(window, first ? part.lastWrite : this.log.writes.merge(this.frames.last, window, part));
  }

  close({ id }: Entry, closing: Closing): void {
    this.log.entries.close(this.frames.last, id, closing);
  }

  /** Writes down a decision about an entry, in the place of any earlier one. It must not change afterwards. */
  note({ id }: Entry, note: unknown): void {
    const { notes } = this.log.entries;
    // A list with a gap in it becomes a slow one.
    while (notes.length < id) notes.push(undefined);
    notes[id] = note;
  }

  /** For an entry that was restored under other settings, or whose time to live starts again. */
  setExpiry(entry: Entry, expires: number): void {
    (entry as Mutable<Entry>).expires = expires;
    this.log.entries.expires.set(entry.id, expires);
  }

  /** For a record that turns out to owe a result at some time, or to owe it no longer. */
  setDue(entry: Entry, due: number | undefined): void {
    (entry as Mutable<Entry>).due = due;
    this.log.entries.due.set(entry.id, due ?? NaN);
  }

  /** Opens a copy of an entry that was saved. Its `id` is `NO_ENTRY` if another run saved it. */
  restore(saved: Entry, from = saved.id): Entry {
    return this.open(copyOf(saved), from);
  }

  private open(entry: Mutable<Entry>, restoredFrom?: number): Entry {
    entry.id = this.log.entries.open(this.frames.last, this.subtask, entry, restoredFrom);
    this.meter.spend(WORK_OF_ENTRY);
    return entry;
  }
}
