import { ceilTo } from '../../base/duration';

/** When batches start: at each multiple of `every`, or as soon after as the one before has ended. */
export class BatchSchedule {
  /** When the next batch starts. */
  next: number;

  /** `length` is how long a batch takes. */
  constructor(
    private readonly every: number,
    private readonly length: number,
    first: number,
  ) {
    this.next = ceilTo(first, every);
  }

  /** The first start at or after an instant. It is arithmetic, so the batches before it cost nothing. */
  firstFrom(time: number): number {
    const { next, every, length } = this;
    if (time <= next || time === Infinity) return Math.max(time, next);
    const multiple = Math.floor(next / every) * every;
    const batches = Math.ceil(Math.min((time - multiple) / every, (time - next) / length));
    return Math.max(multiple + batches * every, next + batches * length);
  }

  /** Called once a batch that started at an instant has ended. */
  ran(start: number): void {
    this.next = start;
    this.next = this.firstFrom(start + 1);
  }

  /** A start that falls while the job is down waits for its restart. */
  suspend(from: number, to: number): void {
    this.next = Math.max(to, this.firstFrom(from));
  }
}
