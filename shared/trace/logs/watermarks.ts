import type { Column, Columns, Readable } from '../column';
import { NO_RECORD } from '../records';

/** A perfect watermark once no row is left to come. Unlike the drain's infinity, it does not end the job. */
export const END_OF_DATA = Number.MAX_SAFE_INTEGER;

export interface WatermarkState {
  value: number;
  idle: boolean;
  /** For a partition, the record that put its watermark there. */
  cause: number;
  /** The frame of the latest change. */
  since: number;
}

export type Watermarks = Readable<WatermarkLog, 'at'>;

/** Each change to the watermark of a node or a partition. It goes back only at a crash. */
export class WatermarkLog {
  readonly frame: Column;
  readonly value: Column;
  readonly idle: Column;
  readonly cause: Column;
  private lastValue = NaN;
  private lastIdle = false;

  constructor({ ints, times, codes }: Columns) {
    [this.frame, this.value, this.idle, this.cause] = [ints(), times(), codes(), ints()];
  }

  continueFrom({ lastValue, lastIdle }: WatermarkLog): void {
    [this.lastValue, this.lastIdle] = [lastValue, lastIdle];
  }

  /** Records nothing if nothing has changed. */
  change(frame: number, value: number, idle: boolean, cause = NO_RECORD): void {
    if (value === this.lastValue && idle === this.lastIdle) return;
    this.lastValue = value;
    this.lastIdle = idle;
    this.frame.push(frame);
    this.value.push(value);
    this.idle.push(Number(idle));
    this.cause.push(cause);
  }

  at(frame: number): WatermarkState {
    const index = this.frame.countUpTo(frame) - 1;
    if (index < 0) return { value: -Infinity, idle: false, cause: NO_RECORD, since: 0 };
    return {
      value: this.value.at(index),
      idle: this.idle.at(index) === 1,
      cause: this.cause.at(index),
      since: this.frame.at(index),
    };
  }
}
