import { DAY } from '../../base/duration';
import { asNumber } from '../../base/values';

/** Each unit as a power of ten of a millisecond. */
const POWERS = { seconds: 3, milliseconds: 0, microseconds: -3, nanoseconds: -6 };

export type EpochUnit = keyof typeof POWERS;

/** Below this, a number could be in any unit, or count from the start of a recording. */
export const SMALLEST_EPOCH = 1e8;

/** The unit that puts a typical number between 1973 and the year 5138. */
export function unitOfMagnitude(magnitude: number): EpochUnit {
  if (magnitude >= 1e17) return 'nanoseconds';
  if (magnitude >= 1e14) return 'microseconds';
  return magnitude >= 1e11 || magnitude < SMALLEST_EPOCH ? 'milliseconds' : 'seconds';
}

/** Whole milliseconds, with the digits below cut off. */
export function fromNumber(value: number, unit: EpochUnit): number {
  if (unit === 'milliseconds') return Math.floor(value);
  if (unit === 'seconds') {
    // 1.001 × 1000 is 1000.9999999999999, so round, and step back if that went past the value.
    const rounded = Math.round(value * 1000);
    return rounded / 1000 > value ? rounded - 1 : rounded;
  }
  // A double this large stands for the shortest digits that give it, not for its exact binary value.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21)
    return fromDigits(`${value}`, unit);
  const per = 10 ** -POWERS[unit];
  const rest = value % per;
  return Math.round((value - rest) / per) - Number(rest < 0);
}

/** The same from text, by moving the point: a double cannot hold 19 digits. NaN if it is no number. */
export function fromDigits(text: string, unit: EpochUnit): number {
  const match = /^(-?)(\d+)(?:\.(\d*))?$/.exec(text);
  if (!match) return fromNumber(asNumber(text) ?? NaN, unit);
  const point = match[2]!.length + POWERS[unit];
  const digits = (match[2]! + (match[3] ?? '')).padEnd(point, '0');
  const whole = Number(digits.slice(0, Math.max(0, point)));
  return match[1] ? 0 - whole - Number(/[1-9]/.test(digits.slice(Math.max(0, point)))) : whole;
}

/** The wall time of a spreadsheet's serial date, which counts days from 30 December 1899. */
export function fromSerial(days: number): number {
  return Math.round((days - 25_569) * DAY);
}
