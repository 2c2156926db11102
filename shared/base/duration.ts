export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const SPELLINGS: [length: number, names: string][] = [
  [7 * DAY, 'w wk wks week weeks'],
  [DAY, 'd day days'],
  [HOUR, 'h hr hrs hour hours'],
  [MINUTE, 'm min mins minute minutes'],
  [SECOND, 's sec secs second seconds'],
  [1, 'ms msec msecs milli millis millisecond milliseconds'],
];
const UNITS = new Map(SPELLINGS.flatMap(([length, names]) => names.split(' ').map((name) => [name, length])));
const CALENDAR_UNIT = /^(mos?|mons?|mths?|months?|y|yrs?|years?)$/;
/** An amount, its unit, and what may stand before the next amount. */
const PART = /(\d*[.,]\d+|\d+)\s*([a-z]*)(?:,?\s+and\s+(?=.)|,\s*(?=.)|\s*)/giy;

/**
 * Whole milliseconds; or for what looks like a duration, what it must be instead, worded to follow "This";
 * or undefined for anything else.
 */
export function readDuration(written: unknown): number | { fault: string } | undefined {
  if (typeof written === 'number') {
    if (Number.isSafeInteger(written)) return written;
    return Number.isInteger(written) || !Number.isFinite(written) ? undefined : needsUnit(String(written));
  }
  if (typeof written !== 'string') return undefined;
  const text = written.trim();
  if (/^-?\d+$/.test(text)) return readDuration(Number(text));
  // A bare number is milliseconds, but they have no fractions, so ".5" is left to mean seconds.
  if (/^-?0?\.\d+$/.test(text)) return readDuration(`${text}s`);
  const body = text.replace(/^-/, '');
  const parts = [...body.matchAll(PART)];
  if (body === '' || parts.map(([part]) => part).join('') !== body) return undefined;
  const amongClockUnits = parts.some(([, , unit]) => /^[hs]$/i.test(unit!));
  let total = 0;
  for (const [, amount = '', unit = ''] of parts) {
    if (unit === '') return needsUnit(amount);
    if (CALENDAR_UNIT.test(unit.toLowerCase()))
      return { fault: 'must be in weeks or less, such as "30d": months and years vary in length.' };
    if (unit === 'M' && !amongClockUnits)
      return { fault: `is unclear: "M" can mean minutes or months. Write "${amount}m" for minutes.` };
    if (/^[1-9]\d{0,2},\d{3}$/.test(amount)) {
      const [whole, fraction] = ['', '.'].map((mark) => `"${amount.replace(',', mark)}${unit}"`);
      return { fault: `is unclear: the comma can be read two ways. Write ${whole} or ${fraction}.` };
    }
    const length = UNITS.get(unit.toLowerCase());
    if (length === undefined) return undefined;
    total += Number(amount.replace(',', '.')) * length;
  }
  // 1.1 × 1000 is not quite 1100 in floating point.
  if (Math.abs(total - Math.round(total)) > 1e-4) return { fault: 'must come to whole milliseconds.' };
  return readDuration(body === text ? Math.round(total) : 0 - Math.round(total));
}

function needsUnit(amount: string): { fault: string } {
  return { fault: `needs a unit after ${amount}, such as "${amount}s" or "${amount}m".` };
}

/** Whole milliseconds from `5000`, `"5s"`, `"1m 30s"`, `"-1.5h"` or `"2 Days"`; undefined for anything else. */
export function parseDuration(written: unknown): number | undefined {
  const read = readDuration(written);
  return typeof read === 'number' ? read : undefined;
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

export function isWholeDays(length: number): boolean {
  return length % DAY === 0;
}
