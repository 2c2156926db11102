import type { SourceControl } from '../../operator/context';
import { END_OF_DATA } from '../../trace/logs/watermarks';
import { TickingGenerator } from './generator';

/** Looks ahead: always 1 ms below the smallest event time still to come, so that no row is ever late. */
export class PerfectWatermarks extends TickingGenerator {
  private readonly readers: SourceControl[] = this.context.sources();

  start(): void {
    if (this.every > 0) this.requestTick(this.firstTick);
  }

  onRecord(record: number, key: number): void {
    this.context.emit(record, key);
    if (this.every > 0) this.requestTick(this.context.now);
    else this.lookAhead();
  }

  protected onTick(): void {
    const inFlight = this.lookAhead();
    // A row that a filter takes out on its way here is no longer to come either.
    const nextRead = Math.min(...this.readers.map((reader) => reader.nextArrival));
    this.requestTick(inFlight ? this.context.now : nextRead);
  }

  /** Gives whether any record is on its way here. */
  private lookAhead(): boolean {
    const inFlight = this.context.earliestInFlight();
    const unread = Math.min(...this.readers.map((reader) => reader.earliestUnread));
    this.context.emitWatermark(Math.min(inFlight - 1, unread - 1, END_OF_DATA));
    return inFlight !== Infinity;
  }
}
