import type { SourceReader } from '../../engine/source-reader';
import { END_OF_DATA } from '../../trace/watermark-log';
import { Generator } from './generator';

/** Looks ahead: always 1 ms below the smallest event time still to come, so that no row is ever late. */
export class PerfectWatermarks extends Generator {
  private readonly readers: SourceReader[] = this.context.readers();

  override start(): void {
    if (this.every > 0) this.requestTick(this.firstTick);
  }

  override onRecord(record: number, key: number): void {
    this.context.emit(record, key);
    if (this.every > 0) this.requestTick(this.context.clock.now);
    else this.lookAhead();
  }

  protected onTick(): void {
    const inFlight = this.lookAhead();
    // A row that a filter takes out on its way here is no longer to come either.
    const nextRead = Math.min(...this.readers.map((reader) => reader.nextArrival));
    this.requestTick(inFlight ? this.context.clock.now : nextRead);
  }

  /** Gives whether any record is on its way here. */
  private lookAhead(): boolean {
    const inFlight = this.context.earliestInFlight();
    const unread = Math.min(...this.readers.map((reader) => reader.earliestUnread));
    this.moveTo(Math.min(inFlight - 1, unread - 1, END_OF_DATA));
    return inFlight !== Infinity;
  }
}
