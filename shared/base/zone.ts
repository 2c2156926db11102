// Its classes would bring all of Temporal into the start of every command.
import { fromEpochMilliseconds, fromString, toZonedDateTimeISO } from 'temporal-polyfill/fns/Instant';
import { offsetNanoseconds } from 'temporal-polyfill/fns/ZonedDateTime';
import { DAY } from './duration';

/** The furthest from 1970 that a time may be: about the year 10000, so that sums of times stay exact. */
export const MAX_INSTANT = 253_402_300_799_999;

/** A time zone with its offsets cached, since Temporal takes microseconds for each. */
export class Zone {
  private static readonly known = new Map<string, Zone>();
  /** The offset at the start of each UTC day asked about. */
  private readonly offsets = new Map<number, number>();

  private constructor(readonly name: string) {}

  static named(name: string): Zone {
    let zone = Zone.known.get(name);
    if (!zone) Zone.known.set(name, (zone = new Zone(name)));
    return zone;
  }

  static exists(name: string): boolean {
    try {
      Zone.named(name).exactOffset(0);
      return true;
    } catch {
      return false;
    }
  }

  /** How far local clocks are ahead of UTC at an instant. */
  offsetAt(instant: number): number {
    if (this.name === 'UTC') return 0;
    const day = Math.floor(instant / DAY);
    const offset = this.offsetOnDay(day);
    return offset === this.offsetOnDay(day + 1) ? offset : this.exactOffset(instant);
  }

  /**
   * The instant at which local clocks read `wall` (that reading, counted as if it were UTC).
   * As in Java, a repeated time is the earlier one and a skipped time moves forward.
   */
  instantOf(wall: number): number {
    const before = this.offsetAt(wall - DAY);
    const after = this.offsetAt(wall + DAY);
    if (before === after || this.offsetAt(wall - before) === before) return wall - before;
    return this.offsetAt(wall - after) === after ? wall - after : wall - before;
  }

  private offsetOnDay(day: number): number {
    let offset = this.offsets.get(day);
    if (offset === undefined) this.offsets.set(day, (offset = this.exactOffset(day * DAY)));
    return offset;
  }

  private exactOffset(instant: number): number {
    return offsetNanoseconds(toZonedDateTimeISO(fromEpochMilliseconds(Math.floor(instant)), this.name)) / 1e6;
  }
}

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** An instant as a pipeline file writes it: epoch milliseconds or ISO 8601 text, in UTC unless it says otherwise. */
export function parseInstant(written: unknown): number | undefined {
  if (typeof written === 'number') return Math.abs(written) <= MAX_INSTANT ? Math.floor(written) : undefined;
  if (typeof written !== 'string') return undefined;
  if (/^-?\d+$/.test(written)) return parseInstant(Number(written));
  const match = ISO.exec(written.trim());
  if (!match) return undefined;
  try {
    return fromString(`${match[1]}T${match[2] ?? '00:00'}${match[3] ?? 'Z'}`).epochMilliseconds;
  } catch {
    return undefined;
  }
}
