import { constant, ints, type Column, type Columns } from '../column';
import type { Fate, LateRule } from '../decisions';
import { NEVER } from '../frames';
import { NO_KEY } from '../keys';
import type { Stretch } from '../stretch';

/** The records that left a node by one output. */
export class SentLog {
  private shared = false;
  frame: Column;
  record: Column;

  constructor({ ints }: Columns) {
    [this.frame, this.record] = [ints(), ints()];
  }

  get length(): number {
    return this.frame.length;
  }

  /** For a node that sends each record on as it comes: what it sends is logged already. */
  mirror({ frame, record }: ReceivedLog): void {
    [this.frame, this.record, this.shared] = [frame, record, true];
  }

  add(frame: number, record: number): void {
    if (this.shared) return;
    this.frame.push(frame);
    this.record.push(record);
  }

  addStretch({ records, from, frame }: Stretch, end: number): void {
    if (this.shared) return;
    this.frame.pushSeries(frame + from, 1, end - from);
    this.record.pushAll(records, from, end);
  }
}

/** The records that a node got, or for a source, read. One row of it is a reception. */
export class ReceivedLog {
  frame: Column;
  record: Column;
  key: Column;
  /** An index into the node's inputs. */
  readonly input: Column;
  readonly fate: Column;
  private sharesRecords = false;
  private sharesKeys = false;

  /** `keyed` says whether any of the records can have a key. */
  constructor({ ints, rareCodes }: Columns, keyed: boolean) {
    [this.frame, this.record, this.input, this.fate] = [ints(), ints(), rareCodes(), rareCodes()];
    this.key = keyed ? ints() : constant(NO_KEY);
  }

  get length(): number {
    return this.fate.length;
  }

  /** For a node that gets each record in the frame in which it is sent: that is logged already. So may the keys be. */
  mirror({ frame, record }: SentLog, key?: Column): void {
    [this.frame, this.record, this.key] = [frame, record, key ?? this.key];
    [this.sharesRecords, this.sharesKeys] = [true, key !== undefined];
  }

  add(frame: number, record: number, key: number, input: number): void {
    if (!this.sharesRecords) {
      this.frame.push(frame);
      this.record.push(record);
    }
    if (!this.sharesKeys) this.key.push(key);
    this.input.push(input);
    this.fate.skip();
  }

  addStretch({ records, keys, from, frame }: Stretch, end: number): void {
    if (!this.sharesRecords) {
      this.frame.pushSeries(frame + from, 1, end - from);
      this.record.pushAll(records, from, end);
    }
    if (!this.sharesKeys) this.key.pushAll(keys, from, end);
    this.input.skip(end - from);
    this.fate.skip(end - from);
  }

  /** Sets the fate of the newest. */
  judge(fate: Fate): void {
    this.fate.set(this.length - 1, fate);
  }

  /** Sets the key of the newest. */
  assignKey(key: number): void {
    this.key.set(this.length - 1, key);
  }
}

/** How each late reception was judged, whether it was dropped or not. */
export class LatenessLog {
  readonly reception: Column;
  readonly limit: Column;
  /** The reading that was held against the limit. */
  readonly clock: Column;
  readonly byKeyTimer: Column;
  /** NaN with no window. */
  readonly windowStart: Column;
  readonly windowEnd: Column;
  readonly subtask: Column;

  constructor({ ints, times, codes }: Columns) {
    [this.reception, this.byKeyTimer, this.subtask] = [ints(), codes(), codes()];
    [this.limit, this.clock, this.windowStart, this.windowEnd] = [times(), times(), times(), times()];
  }

  add(reception: number, { limit, window, keyTimer }: LateRule, watermark: number, subtask: number): void {
    this.reception.push(reception);
    this.limit.push(limit);
    this.clock.push(keyTimer ?? watermark);
    this.byKeyTimer.push(Number(keyTimer !== undefined));
    this.windowStart.push(window?.start ?? NaN);
    this.windowEnd.push(window?.end ?? NaN);
    this.subtask.push(subtask);
  }
}

/** The receptions that count as dropped for being late. The count is state, so a crash rolls it back. */
export class DropLog {
  readonly frame = ints();
  readonly reception = ints();
  /** The crash that rolled it back. */
  readonly undone = ints();
  /** The last checkpoint or commit before it. */
  private readonly epoch = ints();

  add(frame: number, reception: number, epoch: number): void {
    this.frame.push(frame);
    this.reception.push(reception);
    this.epoch.push(epoch);
    this.undone.push(NEVER);
  }

  undoSince(epoch: number, frame: number): void {
    for (let drop = 0; drop < this.frame.length; drop++) {
      if (this.epoch.at(drop) >= epoch && this.undone.at(drop) === NEVER) this.undone.set(drop, frame);
    }
  }
}
