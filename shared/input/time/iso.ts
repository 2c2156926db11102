import { decode } from '../table/text';
import { clockValue, dateValue, offsetValue } from './calendar';

// The spelling of most large files, such as 2026-03-14T12:00:00.5, read from its bytes.

const SPACE = 32;
const DASH = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
const LETTER_T = 84;
export const LETTER_Z = 90;
/** Without a fraction or a zone. */
const SHORTEST = 19;

function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at]! - ZERO;
  const ones = bytes[at + 1]! - ZERO;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : NaN;
}

/** Neighbouring rows mostly have the same date and offset, so it keeps the latest. */
export class IsoReader {
  /** Of the latest time: where its zone starts or would, whether a space stands for its T, and its second. */
  zoneAt = 0;
  hasSpace = false;
  second = NaN;
  private date = NaN;
  private midnight = NaN;
  private zone = NaN;
  private ahead = NaN;

  /** The time as if in UTC, or NaN. */
  wall(bytes: Uint8Array, start: number, end: number): number {
    if (end - start < SHORTEST) return NaN;
    this.hasSpace = bytes[start + 10] === SPACE;
    if (!this.hasSpace && bytes[start + 10] !== LETTER_T) return NaN;
    if (
      bytes[start + 4] !== DASH ||
      bytes[start + 7] !== DASH ||
      bytes[start + 13] !== COLON ||
      bytes[start + 16] !== COLON
    )
      return NaN;
    const year = twoDigits(bytes, start) * 100 + twoDigits(bytes, start + 2);
    const month = twoDigits(bytes, start + 5);
    const day = twoDigits(bytes, start + 8);
    const date = (year * 100 + month) * 100 + day;
    if (date !== this.date) {
      this.date = date;
      this.midnight = dateValue(year, month, day);
    }
    let millis = 0;
    let at = start + SHORTEST;
    if (at < end && bytes[at] === POINT) {
      for (let worth = 100; ++at < end; worth = (worth / 10) | 0) {
        const digit = bytes[at]! - ZERO;
        if (digit < 0 || digit > 9) break;
        millis += digit * worth;
      }
    }
    this.zoneAt = at;
    this.second = twoDigits(bytes, start + 17);
    return (
      this.midnight +
      clockValue(twoDigits(bytes, start + 11), twoDigits(bytes, start + 14), this.second) +
      millis
    );
  }

  /** How far ahead of UTC the latest time's zone is, or NaN. */
  offset(bytes: Uint8Array, end: number): number {
    const { zoneAt } = this;
    // Six bytes fit in a double.
    let zone = end - zoneAt <= 6 ? 1 : NaN;
    for (let at = zoneAt; at < end; at++) zone = zone * 256 + bytes[at]!;
    if (zone !== this.zone) {
      this.zone = zone;
      this.ahead = offsetValue(decode(bytes, zoneAt, end));
    }
    return this.ahead;
  }
}
