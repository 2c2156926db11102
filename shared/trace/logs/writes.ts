import { firstIndex } from '../../base/search';
import { KEPT, type Column, type Columns } from '../column';
import type { Entry } from '../recorder/entry-recorder';
import { NO_RECORD } from '../records';

export const NO_WRITE = -1;

const WriteKind = { Record: 0, Clear: 1, Merge: 2 } as const;

/**
 * What was put in windows. Each write points to the one before it in its window, so a pane's records are a walk back.
 *
 * A line of the log is one write, or a spread: the writes of one record into a row of overlapping windows, which are
 * numbered in turn, as the writes before them in those windows are. So a record costs a line, however many they are.
 */
export class WriteLog {
  /** Whether any window was ever emptied, so that a pane holds only what came since the one before. */
  cleared = false;
  /** By write. */
  readonly frame = {
    at: (write: number): number => this.frames.at(this.lineOf(write)),
    countUpTo: (frame: number): number => this.firstOf(this.frames.countUpTo(frame)),
  };
  readonly entry = { at: (write: number): number => this.entryOf(write) };

  // By line, and for a spread, of its first write.
  private readonly frames: Column;
  private readonly entries: Column;
  private readonly kind: Column;
  /** The record added or, for a merge, the newest write of the window that was taken in. */
  private readonly subject: Column;
  private readonly previous: Column;

  /** Each spread's line, and the write after its last. */
  private readonly spreads = { line: KEPT.ints(), end: KEPT.ints() };
  /** How many more writes there are than lines. */
  private surplus = 0;
  /** By entry, the one that comes after it in a spread. */
  private readonly neighbour: Column;
  /** The write whose entry was last asked for, and that entry. The writes of a spread are asked for in turn. */
  private recent = { write: NO_WRITE, entry: 0 };

  constructor({ ints, rareCodes }: Columns) {
    [this.frames, this.entries, this.kind] = [ints(), ints(), rareCodes()];
    [this.subject, this.previous, this.neighbour] = [ints(), ints(), ints()];
  }

  get length(): number {
    return this.frames.length + this.surplus;
  }

  /** Takes over what another log keeps outside its columns. */
  continueFrom({ cleared, surplus }: WriteLog): void {
    [this.cleared, this.surplus] = [cleared, surplus];
  }

  add(frame: number, { id, lastWrite }: Pick<Entry, 'id' | 'lastWrite'>, record: number): number {
    this.frames.push(frame);
    this.entries.push(id);
    this.kind.skip();
    this.subject.push(record);
    return this.previous.push(lastWrite) + this.surplus;
  }

  /** Adds a record to `count` windows, from `first` on by their links. Gives the write of that one. */
  spread(frame: number, first: Pick<Entry, 'id' | 'lastWrite'>, count: number, record: number): number {
    const write = this.add(frame, first, record);
    this.surplus += count - 1;
    this.spreads.line.push(this.frames.length - 1);
    this.spreads.end.push(write + count);
    return write;
  }

  /** Says which entry comes after one in a spread. That never changes. */
  link(entry: number, next: number): void {
    while (this.neighbour.length <= entry) this.neighbour.skip();
    // Counted from the entry, so that most are alike.
    this.neighbour.set(entry, next - entry);
  }

  clear(frame: number, window: Entry): number {
    this.cleared = true;
    return this.mark(this.add(frame, window, NO_RECORD), WriteKind.Clear);
  }

  merge(frame: number, window: Entry, part: Entry): number {
    return this.mark(this.add(frame, window, part.lastWrite), WriteKind.Merge);
  }

  /** `NO_RECORD` for a write that cleared or merged. */
  recordOf(write: number): number {
    const line = this.lineOf(write);
    return this.kind.at(line) === WriteKind.Record ? this.subject.at(line) : NO_RECORD;
  }

  /** The newest write at or before a frame, among those that lead to `write`. */
  asOf(write: number, frame: number): number {
    const end = this.frame.countUpTo(frame);
    while (write >= end) write = this.before(write, this.lineOf(write));
    return write;
  }

  /** The records in a window just after a write, in the order in which they came. */
  members(write: number): number[] {
    return this.standing(write, 0)
      .sort((a, b) => a - b)
      .map((at) => this.recordOf(at));
  }

  /** Whether a window, just after one write, has the record of another. */
  holds(write: number, wanted: number): boolean {
    if (write < wanted) return false;
    // Within one entry that is never emptied, there is no need to walk. A savepoint's writes have no entry.
    const entry = this.entryOf(wanted);
    if (!this.cleared && entry >= 0 && entry === this.entryOf(write))
      return this.recordOf(wanted) !== NO_RECORD;
    return this.standing(write, wanted).includes(wanted);
  }

  /** Goes through all writes in order. */
  scan(visit: (entry: number, frame: number) => void): void {
    const { frames, entries, spreads, neighbour } = this;
    for (let line = 0, spread = 0, write = 0; line < frames.length; line++) {
      const frame = frames.at(line);
      const isSpread = spread < spreads.line.length && spreads.line.at(spread) === line;
      const end = isSpread ? spreads.end.at(spread++) : write + 1;
      let entry = entries.at(line);
      visit(entry, frame);
      while (++write < end) visit((entry += neighbour.at(entry)), frame);
    }
  }

  private mark(write: number, kind: number): number {
    this.kind.set(this.frames.length - 1, kind);
    return write;
  }

  private lineOf(write: number): number {
    const { line, end } = this.spreads;
    if (this.surplus === 0) return write;
    const passed = end.countUpTo(write);
    const alone = passed === 0 ? write : line.at(passed - 1) + 1 + write - end.at(passed - 1);
    return passed < line.length ? Math.min(alone, line.at(passed)) : alone;
  }

  /** The first write of a line, or past the last line, the number of writes. */
  private firstOf(line: number): number {
    const { line: lines, end } = this.spreads;
    if (this.surplus === 0) return line;
    const passed = firstIndex(0, lines.length, (spread) => lines.at(spread) >= line);
    return passed === 0 ? line : end.at(passed - 1) + line - lines.at(passed - 1) - 1;
  }

  private before(write: number, line: number): number {
    return this.previous.at(line) + write - this.firstOf(line);
  }

  private entryOf(wanted: number): number {
    const line = this.lineOf(wanted);
    const first = this.firstOf(line);
    if (first === wanted) return this.entries.at(line);
    const isOnTheWay = this.recent.write >= first && this.recent.write <= wanted;
    let { write, entry } = isOnTheWay ? this.recent : { write: first, entry: this.entries.at(line) };
    for (; write < wanted; write++) entry += this.neighbour.at(entry);
    this.recent = { write, entry };
    return entry;
  }

  /** The writes of records, from `oldest` on, that are in a window just after a write. */
  private standing(write: number, oldest: number): number[] {
    const found: number[] = [];
    const chains = [write];
    for (const head of chains) {
      for (let at = head, line; at >= oldest; at = this.before(at, line)) {
        const kind = this.kind.at((line = this.lineOf(at)));
        if (kind === WriteKind.Clear) break;
        if (kind === WriteKind.Record) found.push(at);
        else chains.push(this.subject.at(line));
      }
    }
    return found;
  }
}
