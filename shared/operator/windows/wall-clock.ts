import { HOUR } from '../../base/duration';
import { firstIndex } from '../../base/search';
import { Zone } from '../../base/zone';
import { zoneOf, type WindowShape } from '../../schema/window-shape';
import type { Span } from '../../trace/decisions';
import { zonelessAssigner, type Assigner } from './assigners';

/** Far enough on that only a zone's standing rule is left. */
const [WINTER, SUMMER] = [Date.UTC(2100, 0), Date.UTC(2100, 6)];

/**
 * Flink SQL cuts windows by what the clocks of a zone read, counted as if that were UTC. So an hour that
 * the clocks repeat falls in the same windows twice, and windows can end in an hour that they skip.
 */
export class WallClock {
  readonly hasSummerTime: boolean;

  private constructor(private readonly zone: Zone) {
    this.hasSummerTime = zone.offsetAt(WINTER) !== zone.offsetAt(SUMMER);
  }

  /** Undefined where it reads as instants do. */
  static of(shape: WindowShape): WallClock | undefined {
    const zone = zoneOf(shape) ?? 'UTC';
    return zone === 'UTC' ? undefined : new WallClock(Zone.named(zone));
  }

  read(instant: number): number {
    return instant + this.zone.offsetAt(instant);
  }

  /** The event time of the results of a window with this end. */
  resultTime(end: number): number {
    return this.zone.instantOf(end - 1);
  }

  /** When such a window fires: in a repeated hour the second time round, and in a skipped one as it is skipped. */
  due(end: number): number {
    const last = this.resultTime(end);
    if (!this.hasSummerTime) return last;
    const nextHour = this.zone.instantOf(end - 1 + HOUR) - last;
    if (nextHour === 0) return last - (last % HOUR);
    return nextHour > HOUR ? last + HOUR : last;
  }

  /** From the first instant that can fall in a window to just after the last. */
  instants({ start, end }: Span): Span {
    const skipsEnd = this.read(this.resultTime(end)) !== end - 1;
    return { start: this.reaches(start), end: skipsEnd ? this.reaches(end) : this.due(end) + 1 };
  }

  /** The first instant at which it reads this or more. */
  private reaches(reading: number): number {
    const instant = this.zone.instantOf(reading);
    const skipped = this.read(instant) - reading;
    const from = instant - skipped;
    return from + firstIndex(0, skipped, (later) => this.read(from + later) >= reading);
  }
}

/** The windows of Flink SQL that an instant falls in, by their bounds on the wall clock. */
export function sqlAssigner(shape: WindowShape, wall: WallClock | undefined): Assigner {
  const assign = zonelessAssigner(shape);
  return wall ? (time) => assign(wall.read(time)) : assign;
}

/** The same by the instants that they cover. */
export function sqlSpans(shape: WindowShape): Assigner {
  const wall = WallClock.of(shape);
  const assign = sqlAssigner(shape, wall);
  return wall ? (time) => assign(time).map((bounds) => wall.instants(bounds)) : assign;
}
