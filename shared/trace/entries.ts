import { codes, ints, times } from './column';
import { NEVER } from './frames';
import { NO_RECORD } from './records';

export const NO_ENTRY = -1;
export const NO_WRITE = -1;

/** Why an entry left the state. */
export const Closing = {
  Open: 0,
  /** Its time was up. */
  Expired: 1,
  /** It became part of the entry `into`: a session grew or merged, or a version replaced it. */
  Merged: 2,
  /** A row that waited has left. */
  Emitted: 3,
  Crashed: 4,
  /** The job ended while it was open. */
  Abandoned: 5,
} as const;
export type Closing = (typeof Closing)[keyof typeof Closing];

/** A record in an operator's state, with its event time and its place in the log. */
export interface Kept {
  start: number;
  record: number;
  entry: number;
}

/**
 * The things that a node held in state, in order of opening: windows, or records kept from their
 * event time `start` until the watermark reaches `end`. An entry's bounds never change, so a
 * session that grows is a new entry, and so is whatever a restart restores.
 */
export class Entries {
  readonly key = ints();
  readonly start = times();
  readonly end = times();
  /** The record that is kept; none for a window. */
  readonly record = ints();
  /** Which of the node's inputs that record came by. */
  readonly input = codes();
  readonly opened = ints();
  readonly closed = ints();
  readonly closing = codes();
  /** The entry that took its place, by a merge or a restore. */
  readonly into = ints();
  /** A window's newest write. */
  readonly lastWrite = ints();
  /** The frame of each closing, in order, for counting what is held. */
  readonly closings = ints();

  get length(): number {
    return this.key.length;
  }

  open(frame: number, key: number, start: number, end: number, record = NO_RECORD, input = 0): number {
    this.start.push(start);
    this.end.push(end);
    this.record.push(record);
    this.input.push(input);
    this.opened.push(frame);
    this.closed.push(NEVER);
    this.closing.push(Closing.Open);
    this.into.push(NO_ENTRY);
    this.lastWrite.push(NO_WRITE);
    return this.key.push(key);
  }

  /** Opens a copy of an entry that a checkpoint saved. */
  reopen(frame: number, entry: number): number {
    const { key, start, end, record, input } = this;
    const copy = this.open(
      frame,
      key.at(entry),
      start.at(entry),
      end.at(entry),
      record.at(entry),
      input.at(entry),
    );
    if (this.closing.at(entry) === Closing.Crashed) this.into.set(entry, copy);
    return copy;
  }

  close(frame: number, entry: number, closing: Closing, into = NO_ENTRY): void {
    this.closed.set(entry, frame);
    this.closing.set(entry, closing);
    this.into.set(entry, into);
    this.closings.push(frame);
  }

  closeAll(frame: number, closing: Closing): void {
    for (let entry = 0; entry < this.length; entry++) {
      if (this.closed.at(entry) === NEVER) this.close(frame, entry, closing);
    }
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

const CLEARED = -1;

/** What was put in windows. Each write points to the one before it in its window, so a pane's rows are a walk back. */
export class Writes {
  readonly frame = ints();
  readonly entry = ints();
  /** The record added. Below zero, the window was cleared, or took in another window's writes. */
  readonly record = ints();
  private readonly previous = ints();

  add(frame: number, entry: number, record: number, previous: number): number {
    this.frame.push(frame);
    this.entry.push(entry);
    this.record.push(record);
    return this.previous.push(previous);
  }

  clear(frame: number, entry: number, previous: number): number {
    return this.add(frame, entry, CLEARED, previous);
  }

  merge(frame: number, entry: number, other: number, previous: number): number {
    return this.add(frame, entry, CLEARED - 1 - other, previous);
  }

  /** The newest write at or before a frame, among those that lead to `write`. */
  asOf(write: number, frame: number): number {
    while (write !== NO_WRITE && this.frame.at(write) > frame) write = this.previous.at(write);
    return write;
  }

  /** The records in a window just after a write, in the order in which they came. */
  members(write: number): number[] {
    const found: number[] = [];
    const chains = [write];
    for (const head of chains) {
      for (let at = head; at !== NO_WRITE && this.record.at(at) !== CLEARED; at = this.previous.at(at)) {
        const record = this.record.at(at);
        if (record >= 0) found.push(at);
        else chains.push(CLEARED - 1 - record);
      }
    }
    return found.sort((a, b) => a - b).map((at) => this.record.at(at));
  }
}
