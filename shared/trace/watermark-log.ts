import { codes, ints, times } from './column';
import { NO_RECORD } from './records';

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

/** Each change to the watermark of a node or a partition. It goes back only at a crash. */
export class WatermarkLog {
  readonly frame = ints();
  readonly value = times();
  readonly idle = codes();
  readonly cause = ints();

  /** Records nothing if nothing has changed. */
  change(frame: number, value: number, idle: boolean, cause = NO_RECORD): void {
    const last = this.frame.length - 1;
    if (last >= 0 && this.value.at(last) === value && this.idle.at(last) === Number(idle)) return;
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
