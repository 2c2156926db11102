import { firstIndex } from '../base/search';
import { memo } from '../base/memo';
import type { Events } from '../input/events';

export const NOTHING = -1;

/** How far a source has read. A position is an index into `Events.order`. */
export interface Offsets {
  /** Plain numbers, which is all that a checkpoint needs to save. */
  values: number[];
  /** The first unread position outside the paused partitions. */
  next(paused: readonly boolean[]): number;
  advance(position: number): void;
  /** Takes all before a position as read, and nothing after. */
  seek(position: number): void;
}

/** While no partition can be paused, rows are read in order and one number says it all. */
export class SharedOffset implements Offsets {
  private position = 0;

  constructor(private readonly events: Events) {}

  get values(): number[] {
    return [this.position];
  }

  set values([position]: number[]) {
    this.position = position!;
  }

  next(): number {
    return this.position < this.events.order.length ? this.position : NOTHING;
  }

  advance(position: number): void {
    this.position = position + 1;
  }

  seek(position: number): void {
    this.position = position;
  }
}

const positionsByPartition = memo(({ order, partitionOf, partitions }: Events): number[][] => {
  const positions = partitions.map((): number[] => []);
  order.forEach((row, position) => positions[partitionOf[row]!]!.push(position));
  return positions;
});

export class PartitionOffsets implements Offsets {
  values: number[];
  private readonly positions: number[][];

  constructor(private readonly events: Events) {
    this.positions = positionsByPartition(events);
    this.values = this.positions.map(() => 0);
  }

  next(paused: readonly boolean[]): number {
    let first = Infinity;
    for (const [partition, positions] of this.positions.entries()) {
      if (!paused[partition]) first = Math.min(first, positions[this.values[partition]!] ?? Infinity);
    }
    return first === Infinity ? NOTHING : first;
  }

  advance(position: number): void {
    this.values[this.events.partitionOf[this.events.order[position]!]!]!++;
  }

  seek(position: number): void {
    this.values = this.positions.map((own) => firstIndex(0, own.length, (index) => own[index]! >= position));
  }

  isExhausted(partition: number): boolean {
    return this.values[partition] === this.positions[partition]!.length;
  }
}
