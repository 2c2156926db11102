// Producers stamp their own messages, so a timestamp is believed only if those that follow it bear it out.

import { HOUR, MINUTE, SECOND } from '../../shared/base/duration';

/** How many of the messages that follow a timestamp have a say in it. */
export const LOOK_AHEAD = 1000;
/** As many as must do, where more would take too much room. */
export const LEAST_AHEAD = 10;
/** Clocks that agree differ by less. */
const SLACK = SECOND;
/** A lead from here up is worth a word. */
export const FAR = MINUTE;

/** Such a timestamp is wrong even with nothing after it. */
export const isFuture = (timestamp: number): boolean => timestamp > Date.now() + HOUR;

export const isLeap = (reached: number, timestamp: number): boolean => timestamp > reached + SLACK;

/**
 * How far `stampAt(0)` is ahead of the messages that follow it, or 0 if they bear it out. It is ahead if more
 * of them carry on from the time that the partition had `reached` than from it. Older ones are late either way.
 */
export function leadOf(reached: number, stampAt: (n: number) => number | undefined): number {
  const time = stampAt(0)!;
  if (!isLeap(reached, time)) return 0;
  // With nothing before it, late messages cannot be told from those that carry on.
  const decisive = reached === -Infinity ? LEAST_AHEAD : 2;
  let [against, lead] = [0, 0];
  for (let n = 1; against < decisive && against + LOOK_AHEAD - n >= 0; n++) {
    const next = stampAt(n);
    if (next === undefined) break;
    if (!isLeap(next, time)) against--;
    else if (next >= reached) [against, lead] = [against + 1, time - next];
  }
  return against > 0 ? lead : 0;
}

/**
 * When each message of a partition came, as far as can be told. One that is late or ahead
 * is as new as the newest before it that is believed.
 */
export function timesReached(timestamps: readonly number[]): number[] {
  const isClockAhead = timestamps.filter(isFuture).length > timestamps.length / 2;
  let reached = -Infinity;
  return timestamps.map((time, i) => {
    const isAhead = (isFuture(time) && !isClockAhead) || leadOf(reached, (n) => timestamps[i + n]) > 0;
    return isAhead ? reached : (reached = Math.max(reached, time));
  });
}
