import { MINUTE, SECOND } from './duration';
import { MAX_INSTANT, Zone } from './zone';

/** How the times of one run are written. */
export interface TimeStyle {
  zone: string;
  /** Whether the run spans days, so that a time of day alone would be ambiguous. */
  dated: boolean;
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** A date whose UTC fields are what clocks in the zone read. */
function wallClock(time: number, zone: string): Date {
  return new Date(time + Zone.named(zone).offsetAt(time));
}

/** `Mar 29`, or with the year, `Mar 29, 2026`. */
export function formatDay(time: number, zone: string, withYear = false): string {
  const date = wallClock(time, zone);
  return `${MONTHS[date.getUTCMonth()]} ${date.getUTCDate()}${withYear ? `, ${date.getUTCFullYear()}` : ''}`;
}

/** `12:02:47`, with milliseconds only when there are some, and with the day in a run that spans days. */
export function formatTime(time: number, { zone, dated }: TimeStyle): string {
  if (Math.abs(time) > 2 * MAX_INSTANT) return time > 0 ? 'the end of time' : '−∞';
  const clock = wallClock(time, zone)
    .toISOString()
    .slice(-13, time % SECOND === 0 ? -5 : -1);
  return dated ? `${formatDay(time, zone)} ${clock}` : clock;
}

/** ISO 8601 as clocks in a zone read it: `2026-03-29T00:00:00.000+01:00`. */
export function formatIso(time: number, zone: string): string {
  const offset = Zone.named(zone).offsetAt(time);
  // The notation has no seconds in an offset, which zones had a century ago.
  if (offset === 0 || offset % MINUTE !== 0) return new Date(time).toISOString();
  const hoursAndMinutes = new Date(Math.abs(offset)).toISOString().slice(11, 16);
  return `${wallClock(time, zone).toISOString().slice(0, -1)}${offset < 0 ? '-' : '+'}${hoursAndMinutes}`;
}

/** A window's bounds, as short as they can be: `12:01–12:02`, `12:01:05–12:01:35`, `Mar 29–Mar 30`. */
export function formatSpan(start: number, end: number, style: TimeStyle): string {
  if (!Number.isFinite(start) || !Number.isFinite(end)) return 'all time';
  const [startDay, endDay] = [start, end].map((time) => formatDay(time, style.zone));
  const [from, to] = [start, end].map((time) =>
    formatTime(time, { ...style, dated: false }).slice(
      0,
      start % MINUTE === 0 && end % MINUTE === 0 ? 5 : undefined,
    ),
  );
  if (from === '00:00' && to === '00:00') return `${startDay}–${endDay}`;
  if (!style.dated) return `${from}–${to}`;
  return startDay === endDay ? `${startDay} ${from}–${to}` : `${startDay} ${from}–${endDay} ${to}`;
}
