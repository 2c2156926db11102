import type { OperatorContext } from '../context';
import type { Window } from './stores';

/** Records that some windows have yet to fold, numbered from 0. */
export interface Backlog<Held> {
  readonly length: number;
  push(record: number): void;
  /** Adds those from one on to a window, in order. */
  foldInto(window: Window<Held>, from: number): void;
  /** Forgets the first so many. */
  drop(count: number): void;
}

const SHORTEST_TRIMMED = 64;

/**
 * A row of one key's windows that have all taken its last record, and that will do nothing with the next but add it.
 * The next is logged once for them all, and each window folds what it has missed when it leaves, in the same order.
 */
export class Cohort<Held> {
  /** The number of the latest window. */
  last = 0;
  /** Latest first, so that the one to fire next is at the end. */
  private windows: Window<Held>[] = [];
  /** For each, the first record that it has not folded, counting those dropped from the backlog. */
  private since: number[] = [];
  private dropped = 0;
  private trimAt = SHORTEST_TRIMMED;
  /** The newest write of the latest window. Those of the others follow it. */
  private lastWrite = 0;

  constructor(
    private readonly backlog: Backlog<Held>,
    private readonly entries: OperatorContext['entries'],
  ) {}

  get size(): number {
    return this.windows.length;
  }

  /** The number of the earliest window. */
  get first(): number {
    return this.last - this.windows.length + 1;
  }

  get earliest(): Window<Held> | undefined {
    return this.windows.at(-1);
  }

  add(record: number): void {
    const { backlog, windows } = this;
    this.lastWrite = this.entries.spread(windows[0]!.entry, this.lastWrite, windows.length, record);
    backlog.push(record);
    if (backlog.length < this.trimAt) return;
    const needless = this.since.reduce((a, b) => Math.min(a, b)) - this.dropped;
    backlog.drop(needless);
    this.dropped += needless;
    this.trimAt = Math.max(SHORTEST_TRIMMED, windows.length, 2 * backlog.length);
  }

  /** Takes in the windows on either side, latest first, which have just had the same record. `last` numbers the latest of all. */
  widen(later: Window<Held>[], earlier: Window<Held>[], last: number): void {
    if (later.length + earlier.length === 0) return;
    const now = this.dropped + this.backlog.length;
    const { windows, entries } = this;
    let previous = windows.at(-1) ?? later.at(-1);
    for (const window of earlier) {
      if (previous) entries.link(previous.entry, window.entry);
      windows.push((previous = window));
      this.since.push(now);
    }
    if (later.length > 0) {
      this.windows = later.concat(windows);
      this.since = later.map(() => now).concat(this.since);
      for (let index = 0; index < later.length && index + 1 < this.windows.length; index++)
        entries.link(this.windows[index]!.entry, this.windows[index + 1]!.entry);
    }
    if (later.length > 0) this.lastWrite = this.windows[0]!.entry.lastWrite;
    this.last = last;
  }

  /** Lets the windows before a number go. */
  releaseBefore(number: number): void {
    while (this.size > 0 && this.first < number) {
      this.catchUp(this.size - 1);
      this.windows.pop();
      this.since.pop();
    }
  }

  releaseAfter(number: number): void {
    const count = Math.min(this.size, this.last - number);
    if (count <= 0) return;
    for (let index = 0; index < count; index++) this.catchUp(index);
    this.windows.splice(0, count);
    this.since.splice(0, count);
    this.last -= count;
    this.lastWrite += count;
  }

  private catchUp(index: number): void {
    const from = this.since[index]! - this.dropped;
    if (from === this.backlog.length) return;
    const window = this.windows[index]!;
    this.backlog.foldInto(window, from);
    this.entries.wrote(window.entry, this.lastWrite + index);
  }
}
