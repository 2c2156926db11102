import { ceilTo, DAY, formatDuration, HOUR, MINUTE, SECOND } from '../../../shared/base/duration';
import { ROUND_DURATIONS } from '../../../shared/input/profile';
import type { Range } from '../../../shared/query/timeline/viewport';
import type { Tick } from '../ticks';

const YEAR = 365 * DAY;
/** Each about ten times the one before. They are tried first, and other round durations where there is room. */
const DECADES = [
  SECOND,
  MINUTE,
  HOUR,
  DAY,
  YEAR,
  100,
  10,
  1,
  10 * SECOND,
  10 * MINUTE,
  6 * HOUR,
  7 * DAY,
  30 * DAY,
  10 * YEAR,
  50 * YEAR,
];

function textOf(delay: number): string {
  const size = Math.abs(delay);
  const text = size === 0 ? '0' : size % YEAR === 0 ? `${size / YEAR}y` : formatDuration(size);
  return delay < 0 ? `${text} early` : text;
}

/** Round delays within a range, and clear of each other. */
export function delayTicks([from, to]: Range, origin: number, yOf: (delay: number) => number): Tick[] {
  const chosen: number[] = [];
  const offer = (delays: readonly number[], gap: number): void => {
    for (const delay of delays)
      if (delay >= from && delay <= to && chosen.every((other) => Math.abs(yOf(other) - yOf(delay)) >= gap))
        chosen.push(delay);
  };
  const bothWays = (sizes: readonly number[]): number[] => sizes.flatMap((size) => [size, -size]);
  offer([0, ...bothWays(DECADES)], 20);
  offer(bothWays(ROUND_DURATIONS), 34);
  // Near an origin other than zero, the round delays are the next multiples.
  offer(
    ROUND_DURATIONS.slice(1)
      .toReversed()
      .map((step) => ceilTo(origin, step)),
    26,
  );
  return chosen.map((value) => ({ value, text: textOf(value) }));
}
