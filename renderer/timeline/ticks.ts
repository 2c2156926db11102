import { scaleUtc } from 'd3-scale';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/base/duration';
import { formatDay, formatTime, type TimeStyle } from '../../shared/base/time-text';
import { MAX_INSTANT, Zone } from '../../shared/base/zone';
import { lengthOfRange, type Range } from '../../shared/query/timeline/viewport';
import { widthOf } from './placer';

export interface Tick {
  value: number;
  text: string;
}

/** Round times on the zone's own clocks. */
export function ticksOf([from, to]: Range, most: number, { zone }: TimeStyle): Tick[] {
  if (Math.max(-from, to) > MAX_INSTANT) return [];
  const local = Zone.named(zone);
  const walls = scaleUtc([from + local.offsetAt(from), to + local.offsetAt(to)], [0, 1]).ticks(
    Math.max(2, most),
  );
  const step = Number(walls[1]) - Number(walls[0]);
  const ticks = walls.map((wall) => {
    const value = local.instantOf(Number(wall));
    if (step > 300 * DAY) return { value, text: String(wall.getUTCFullYear()) };
    if (Number(wall) % DAY === 0 && step >= HOUR) return { value, text: formatDay(value, zone) };
    return {
      value,
      text: formatTime(value, { zone, dated: false }).slice(0, step >= MINUTE ? 5 : undefined),
    };
  });
  // An hour that the clocks skip would fall on the next.
  return ticks.filter(
    ({ value }, index) => value >= from && value <= to && value !== ticks[index + 1]?.value,
  );
}

/** As many as stand clear of each other side by side. */
export function ticksAcross(range: Range, pixels: number, style: TimeStyle): Tick[] {
  for (let most = pixels / 100; ; most /= 1.5) {
    const ticks = ticksOf(range, most, style);
    const isClear = ({ value, text }: Tick, index: number): boolean =>
      index === 0 || ((value - ticks[index - 1]!.value) * pixels) / lengthOfRange(range) > widthOf(text) + 20;
    if (ticks.every(isClear)) return ticks;
    if (most < 2) return ticks.filter((_, index) => index % 2 === 0);
  }
}

/** `Event time (Mar 29, UTC) →`. Ticks name the day themselves only when they are hours apart. */
export function titleAcross(name: string, range: Range, { zone }: TimeStyle): string {
  const isDay = lengthOfRange(range) < DAY && Math.max(-range[0], range[1]) < MAX_INSTANT;
  return `${name} (${isDay ? `${formatDay((range[0] + range[1]) / 2, zone)}, ` : ''}${zone}) →`;
}

/** The cursor's time, as exact as the stretch in view calls for. */
export function cursorText(at: number, processing: Range, style: TimeStyle): string {
  const length = lengthOfRange(processing);
  return formatTime(at, { ...style, dated: false }).slice(
    0,
    length > 20 * SECOND ? 8 : length > 2 * SECOND ? 10 : 12,
  );
}
