import type { Column, Columns } from '../column';
import type { Entry } from '../recorder/entry-recorder';
import { NO_RECORD } from '../records';

export const NO_WRITE = -1;

const WriteKind = { Record: 0, Clear: 1, Merge: 2 } as const;

/** What was put in windows. Each write points to the one before it in its window, so a pane's records are a walk back. */
export class WriteLog {
  readonly frame: Column;
  readonly entry: Column;
  /** Whether any window was ever emptied, so that a pane holds only what came since the one before. */
  cleared = false;
  private readonly kind: Column;
  /** The record added or, for a merge, the newest write of the window that was taken in. */
  private readonly subject: Column;
  private readonly previous: Column;

  constructor({ ints, codes }: Columns) {
    [this.frame, this.entry, this.kind, this.subject, this.previous] = [
      ints(),
      ints(),
      codes(),
      ints(),
      ints(),
    ];
  }

  get length(): number {
    return this.frame.length;
  }

  add(frame: number, { id, lastWrite }: Entry, record: number): number {
    this.frame.push(frame);
    this.entry.push(id);
    this.kind.skip();
    this.subject.push(record);
    return this.previous.push(lastWrite);
  }

  clear(frame: number, window: Entry): number {
    this.cleared = true;
    this.kind.set(this.add(frame, window, NO_RECORD), WriteKind.Clear);
    return this.length - 1;
  }

  merge(frame: number, window: Entry, part: Entry): number {
    this.kind.set(this.add(frame, window, part.lastWrite), WriteKind.Merge);
    return this.length - 1;
  }

  /** `NO_RECORD` for a write that cleared or merged. */
  recordOf(write: number): number {
    return this.kind.at(write) === WriteKind.Record ? this.subject.at(write) : NO_RECORD;
  }

  /** The newest write at or before a frame, among those that lead to `write`. */
  asOf(write: number, frame: number): number {
    while (write !== NO_WRITE && this.frame.at(write) > frame) write = this.previous.at(write);
    return write;
  }

  /** The records in a window just after a write, in the order in which they came. */
  members(write: number): number[] {
    return this.standing(write, 0)
      .sort((a, b) => a - b)
      .map((at) => this.subject.at(at));
  }

  /** Whether a window, just after one write, has the record of another. */
  holds(write: number, wanted: number): boolean {
    return this.standing(write, wanted).includes(wanted);
  }

  /** The writes of records, from `oldest` on, that are in a window just after a write. */
  private standing(write: number, oldest: number): number[] {
    const found: number[] = [];
    const chains = [write];
    for (const head of chains) {
      for (let at = head; at >= oldest && this.kind.at(at) !== WriteKind.Clear; at = this.previous.at(at)) {
        if (this.kind.at(at) === WriteKind.Record) found.push(at);
        else chains.push(this.subject.at(at));
      }
    }
    return found;
  }
}
