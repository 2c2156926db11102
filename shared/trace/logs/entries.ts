import { KEPT } from '../column';
import { Closing, type FiredBy } from '../decisions';
import { NEVER } from '../frames';
import { PACKED } from '../packed';
import type { Entry } from '../recorder/entry-recorder';

// A column that is written again, or often scanned, is not packed.
const { codes, ints, times } = PACKED;

export const NO_ENTRY = -1;
export const NO_RECEPTION = -1;

/**
 * The things that a node held in state, in order of opening: windows, or records. An entry's bounds never
 * change, so a session that grows is a new entry, and so is whatever a restart restores.
 */
export class EntryLog {
  readonly key = KEPT.ints();
  /** A window's bounds. For a record, both are its event time. */
  readonly start = times();
  readonly end = times();
  /** See `Span`. Empty unless its entries have one. */
  readonly ordinal = ints();
  /** See `Deadlines`. NaN for an entry that is never due. */
  readonly due = times();
  readonly expires = times();
  /** The record that is kept, and the reception that brought it; none for a window. */
  readonly record = ints();
  readonly reception = ints();
  /** Which of the node's inputs that record came by. */
  readonly input = codes();
  readonly subtask = codes();
  readonly opened = ints();
  readonly closed = KEPT.ints();
  readonly closing = KEPT.codes();
  readonly mergedInto = ints();
  readonly restoredFrom = ints();
  /** A window's newest write. */
  readonly lastWrite = KEPT.ints();
  /** The frame of each closing, in order. */
  readonly closings = ints();
  /** Hidden from `columnsIn`, which would walk through them all at each check of the budget. */
  readonly #notes: unknown[] = [];
  readonly #deferred: (() => void)[] = [];

  /** By entry, for the few node types that decide more than a closing can say. */
  get notes(): unknown[] {
    return this.#notes;
  }

  get length(): number {
    return this.key.length;
  }

  open(frame: number, subtask: number, entry: Omit<Entry, 'id'>, restoredFrom = NO_ENTRY): number {
    this.start.push(entry.start);
    this.end.push(entry.end);
    if (entry.ordinal !== undefined) this.ordinal.push(entry.ordinal);
    this.due.push(entry.due ?? NaN);
    this.expires.push(entry.expires);
    this.record.push(entry.record);
    this.reception.push(entry.reception);
    this.input.push(entry.input);
    this.subtask.push(subtask);
    this.opened.push(frame);
    this.closed.push(NEVER);
    this.closing.push(Closing.Open);
    this.mergedInto.push(NO_ENTRY);
    this.restoredFrom.push(restoredFrom);
    this.lastWrite.push(entry.lastWrite);
    return this.key.push(entry.key);
  }

  close(frame: number, entry: number, closing: Closing): void {
    this.closed.set(entry, frame);
    this.closing.set(entry, closing);
    this.closings.push(frame);
  }

  /** For an operator that puts work on its entries off: how to have it catch up. */
  defer(catchUp: () => void): void {
    this.#deferred.push(catchUp);
  }

  /** Brings the entries up to date, before a snapshot. */
  catchUp(): void {
    for (const catchUp of this.#deferred) catchUp();
  }

  /** The same once its operators are gone. */
  finish(): void {
    this.catchUp();
    this.#deferred.length = 0;
  }

  /** Closes all that are open, as their operators go. */
  closeAll(frame: number, closing: Closing): void {
    this.finish();
    let from = this.length;
    for (let open = this.length - this.closings.length; open > 0 && from > 0;)
      if (this.closed.at(--from) === NEVER) open--;
    for (let entry = from; entry < this.length; entry++) {
      if (this.closed.at(entry) === NEVER) this.close(frame, entry, closing);
    }
  }

  /** What its operator last wrote down about an entry. Only that node type's own code can read it. */
  noteOf(entry: number): unknown {
    return this.notes[entry];
  }

  countAt(frame: number): number {
    return this.opened.countUpTo(frame) - this.closings.countUpTo(frame);
  }

  /** The entries held at a frame, oldest first. */
  heldAt(frame: number): number[] {
    const held: number[] = [];
    const count = this.countAt(frame);
    for (let entry = this.opened.countUpTo(frame) - 1; held.length < count; entry--) {
      if (this.closed.at(entry) > frame) held.push(entry);
    }
    return held.reverse();
  }
}

/** The results that a node emitted out of its state: panes, retractions, and records that had waited. */
export class FiringLog {
  readonly frame = ints();
  /** It grows, since records are numbered as they are made. */
  readonly record = ints();
  readonly entry = ints();
  /** The newest write that a pane holds. */
  readonly write = ints();
  readonly cause = codes();
  /** That of the subtask which fired. */
  readonly watermark = times();

  get length(): number {
    return this.frame.length;
  }

  add(frame: number, record: number, { id, lastWrite }: Entry, cause: FiredBy, watermark: number): void {
    this.frame.push(frame);
    this.record.push(record);
    this.entry.push(id);
    this.write.push(lastWrite);
    this.cause.push(cause);
    this.watermark.push(watermark);
  }
}
