import { memo } from '../base/memo';
import { firstIndex } from '../base/search';
import type { Events } from '../input/events';
import type { Scheduled, SourceControl } from '../operator/context';
import type { SourceRecords } from '../trace/records';
import { Phase, type Clock } from './clock';
import { NOTHING, PartitionOffsets, SharedOffset, type Offsets } from './offsets';
import type { StretchReader } from './stretch-reader';

const ROWS_PER_TURN = 32;

/** Where a reader puts what it reads. */
export interface Intake {
  /** False while it waits for room downstream. */
  isReady(): boolean;
  readonly cost: number;
  read(record: number): void;
  /** Called when the reader has read its last row. */
  exhausted(): void;
}

/** For each position, the smallest event time from there on. */
const earliestFrom = memo(({ order, eventTimes }: Events): Float64Array => {
  const earliest = new Float64Array(order.length + 1).fill(Infinity);
  for (let at = order.length - 1; at >= 0; at--)
    earliest[at] = Math.min(earliest[at + 1]!, eventTimes[order[at]!]!);
  return earliest;
});

/** Reads a source's rows as they arrive, or later when it is held back. */
export class SourceReader implements SourceControl {
  onEnding?: () => void;

  ending = false;
  private readonly order: Uint32Array;
  private readonly arrivalTimes: Float64Array;
  private offsets: Offsets;
  private readonly paused: boolean[] = [];
  private pending: Scheduled | undefined = undefined;
  private position = NOTHING;

  constructor(
    readonly source: SourceRecords,
    private readonly clock: Clock,
    private readonly stretches: StretchReader,
    private readonly intake: Intake,
  ) {
    this.offsets = new SharedOffset(source.events);
    ({ order: this.order, arrivalTimes: this.arrivalTimes } = source.events);
  }

  get exhausted(): boolean {
    return this.offsets.next([]) === NOTHING;
  }

  get nextArrival(): number {
    const position = this.offsets.next(this.paused);
    return position === NOTHING ? Infinity : this.arrivalAt(position);
  }

  /** Whether every row that it has read, and the next if there is one, arrived before a time. */
  isBehind(time: number): boolean {
    const position = this.exhausted ? this.order.length - 1 : this.offsets.next([]);
    return position < 0 || this.arrivalAt(position) < time;
  }

  get earliestUnread(): number {
    const position = this.offsets.next([]);
    return position === NOTHING ? Infinity : earliestFrom(this.source.events)[position]!;
  }

  allowPausing(): PartitionOffsets {
    if (!(this.offsets instanceof PartitionOffsets)) this.offsets = new PartitionOffsets(this.source.events);
    return this.offsets as PartitionOffsets;
  }

  setPaused(partition: number, paused: boolean): void {
    this.paused[partition] = paused;
    if (this.pending && this.offsets.next(this.paused) !== this.position) {
      this.pending.cancelled = true;
      this.pending = undefined;
    }
    this.resume();
  }

  end(): void {
    this.ending = true;
    this.onEnding?.();
  }

  snapshot(): number[] {
    return [...this.offsets.values];
  }

  restore(offsets: readonly number[]): void {
    this.offsets.values = [...offsets];
  }

  /** Gives up every row that arrived before a time, as a source that cannot rewind must. */
  skipTo(time: number): void {
    const { length } = this.source.events.order;
    this.offsets.seek(firstIndex(0, length, (position) => this.arrivalAt(position) >= time));
  }

  /** Schedules the next read, unless one is scheduled or none can be. */
  resume(): void {
    if (this.pending || !this.intake.isReady()) return;
    this.position = this.offsets.next(this.paused);
    if (this.position === NOTHING) return;
    const arrival = this.arrivalAt(this.position);
    const at = Math.max(arrival, this.clock.now) + this.intake.cost;
    // A backlog is read at one instant, still by arrival and then by source. A static table comes first.
    const rank = this.source.events.isStatic ? -Infinity : arrival;
    this.pending = this.clock.schedule(at, Phase.Records, this.read, rank, this.source.first);
  }

  private readonly read = (): void => {
    const { offsets, intake, clock, source } = this;
    this.pending = undefined;
    for (let position = this.position, rows = 1; ; rows++) {
      offsets.advance(position);
      intake.read(source.first + this.order[position]!);
      if (rows === ROWS_PER_TURN || this.pending || intake.cost > 0 || !intake.isReady()) break;
      if (offsets instanceof SharedOffset) offsets.seek(this.stretches.readFrom(position + 1));
      position = offsets.next(this.paused);
      if (position === NOTHING || !clock.skipTo(Math.max(this.arrivalAt(position), clock.now))) break;
    }
    this.resume();
    if (!this.pending && this.exhausted) this.intake.exhausted();
  };

  private arrivalAt(position: number): number {
    return this.arrivalTimes[this.order[position]!]!;
  }
}
