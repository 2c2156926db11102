export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d) ?/g;

/** Whole milliseconds from `5000`, `"5s"`, `"1m 30s"` or `"-1.5h"`; undefined for anything else. */
export function parseDuration(written: unknown): number | undefined {
  if (typeof written === 'number') return Number.isSafeInteger(written) ? written : undefined;
  if (typeof written !== 'string') return undefined;
  const text = written.trim();
  if (/^-?\d+$/.test(text)) return parseDuration(Number(text));
  const body = text.replace(/^-/, '');
  if (body === '' || body.replace(PART, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit] of body.matchAll(PART)) total += Number(amount) * UNITS[unit!]!;
  // 1.1 × 1000 is not quite 1100 in floating point.
  if (Math.abs(total - Math.round(total)) > 1e-4) return undefined;
  return parseDuration(body === text ? Math.round(total) : 0 - Math.round(total));
}

/** Exact, and readable by `parseDuration`: `200ms`, `1.2s`, `1m 5s`. */
export function formatDuration(duration: number): string {
  if (!Number.isFinite(duration)) return 'forever';
  if (duration < 0) return `-${formatDuration(-duration)}`;
  const whole = Math.round(duration);
  if (whole < SECOND) return whole === 0 ? '0s' : `${whole}ms`;
  const parts: [number, string][] = [
    [Math.floor(whole / DAY), 'd'],
    [Math.floor((whole % DAY) / HOUR), 'h'],
    [Math.floor((whole % HOUR) / MINUTE), 'm'],
    [(whole % MINUTE) / SECOND, 's'],
  ];
  return parts.flatMap(([amount, unit]) => (amount > 0 ? [`${amount}${unit}`] : [])).join(' ');
}

/** Rounded to two units, for sentences: `3h 12m`, not `3h 12m 41.207s`. */
export function roughDuration(duration: number): string {
  const size = Math.abs(duration);
  const step =
    size >= DAY ? HOUR : size >= HOUR ? MINUTE : size >= MINUTE ? SECOND : size >= 10 * SECOND ? 100 : 1;
  return formatDuration(Math.round(duration / step) * step);
}

/** The first multiple of `step` at or after `time`. */
export function ceilTo(time: number, step: number): number {
  return Math.ceil(time / step) * step + 0;
}
