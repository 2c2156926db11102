import { firstIndex } from '../base/search';
import type { SourceRecords } from '../trace/records';
import { STRETCH, Stretch } from '../trace/stretch';
import type { OperatorHost } from './operator-host';

const LONGEST_REST = 64;

/** Offers a source's rows in stretches, between those that are read one by one. */
export class StretchReader {
  /** Null where they are not taken. That is known only once the job is deployed. */
  private stretch: Stretch | null | undefined = undefined;
  /** The position in `Events.order` of the stretch's first place. */
  private first = 0;
  /** Offers in a row of which no row was taken. The more there are, the more rows go by until the next. */
  private refusals = 0;
  private rest = 0;

  constructor(
    private readonly source: SourceRecords,
    private readonly host: OperatorHost,
    /** The position after the last row that may be read. */
    private readonly limit = source.events.order.length,
  ) {}

  /** Reads as many rows as will go in a stretch, and gives the position after them. */
  readFrom(position: number): number {
    const { host } = this;
    const { clock } = host;
    if (this.stretch === undefined)
      this.stretch =
        STRETCH.rows > 0 && !this.source.events.changes && host.offersStretches ? new Stretch() : null;
    const { stretch } = this;
    if (!stretch || this.rest-- > 0) return position;
    if (position - this.first >= stretch.length) this.fill(stretch, position);
    const from = position - this.first;
    const to = firstIndex(from, stretch.length, (place) => !clock.isFreeUntil(stretch.times[place]!));
    if (to === from) return position;
    stretch.from = from;
    stretch.to = to;
    const end = host.readStretch(stretch);
    if (end > from) clock.skipTo(stretch.times[end - 1]!);
    this.refusals = end > from ? 0 : this.refusals + 1;
    this.rest = Math.min(this.refusals >> 2, LONGEST_REST);
    return this.first + end;
  }

  private fill(stretch: Stretch, position: number): void {
    const { first, events } = this.source;
    const { order, arrivalTimes } = events;
    const { records, times } = stretch;
    const { now } = this.host.clock;
    const length = Math.min(records.length, this.limit - position);
    for (let place = 0; place < length; place++) {
      const row = order[position + place]!;
      records[place] = first + row;
      times[place] = Math.max(arrivalTimes[row]!, now);
    }
    this.first = position;
    stretch.length = length;
    stretch.isKeyed = false;
  }
}
