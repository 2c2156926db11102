import { Zone } from '../../base/zone';
import { encodeInto } from '../table/text';
import { clockValue, dateValue, fractionValue, fullYear, monthNamed, offsetValue } from './calendar';
import { IsoReader } from './iso';

export type DateOrder = 'day-first' | 'month-first';

const LONGEST = 100;
const CLOCK = /(?:^|[ T_:,@-])(\d\d?):(\d\d)(?::(\d\d)(?:[.,:](\d+))?)?(?: ?([ap])\.?m\b\.?)?/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)[T_ -](\d\d)(\d\d)(\d\d)(?=[.,Z+ -]|$)/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;

const iso = new IsoReader();
const scratch = new Uint8Array(LONGEST * 3);

/** A date such as 03/04/2026, whose meaning depends on whether the day or the month comes first. */
export function yearLastParts(text: string): { first: number; second: number; mark: string } | undefined {
  const match = YEAR_LAST.exec(text.trim().replace(WEEKDAY, ''));
  return match ? { first: Number(match[1]), second: Number(match[3]), mark: match[2]! } : undefined;
}

/** The instant that a date in one of the usual spellings names, or NaN. */
export function parseDate(text: string, zone: Zone, order: DateOrder | undefined): number {
  const bytes = text[4] === '-' && (text.length <= LONGEST ? scratch : new Uint8Array(text.length * 3));
  const instant = bytes ? parseIso(bytes, 0, encodeInto(text, bytes, 0), zone) : NaN;
  return Number.isNaN(instant) && text.length <= LONGEST ? parseLoosely(text, zone, order) : instant;
}

/** The same for the most usual spelling alone. */
export function parseIso(bytes: Uint8Array, start: number, end: number, zone: Zone): number {
  const wall = iso.wall(bytes, start, end);
  if (Number.isNaN(wall)) return NaN;
  return iso.zoneAt === end ? inZone(wall, zone) : wall - iso.offset(bytes, end);
}

export function inZone(wall: number, zone: Zone): number {
  return Number.isNaN(wall) || zone.name === 'UTC' ? wall : zone.instantOf(wall);
}

/** Finds the clock time; the date is what stands before it, and the zone what follows. */
function parseLoosely(written: string, zone: Zone, order: DateOrder | undefined): number {
  const text = written
    .normalize('NFKC')
    .trim()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(COMPACT, '$1-$2-$3T$4:$5:$6');
  const clock = CLOCK.exec(text);
  if (!clock) return inZone(parseDay(text, order), zone);
  let day = text.slice(0, clock.index).replace(/(?:[ ,@-]| at)+$/, '');
  let rest = text.slice(clock.index + clock[0].length);
  // Unix `date` and Java's Date put the year last: Mar 14 12:00:00 UTC 2026.
  if (/ \d{4}$/.test(rest)) [day, rest] = [day + rest.slice(-5), rest.slice(0, -5)];
  const wall =
    parseDay(day, order) +
    clockValue(Number(clock[1]), Number(clock[2]), Number(clock[3] ?? 0), clock[5]) +
    fractionValue(clock[4]);
  return placeInZone(wall, rest.trim(), zone);
}

/** `suffix` is an offset or the name of a zone, or empty for the source's own zone. */
export function placeInZone(wall: number, suffix: string, zone: Zone): number {
  if (suffix === '') return inZone(wall, zone);
  // An offset decides over a name that follows it: +01:00[Europe/Berlin], +0100 CET, GMT+0100 (Central…).
  const offset = offsetValue(suffix.replace(/(?<=[\dZ]) ?(?:\[.*\]|\(.*\)|[A-Z]{3,5})$/, ''));
  if (!Number.isNaN(offset)) return wall - offset;
  const name = /^\[?(\w+\/[\w/+-]+)\]?$/.exec(suffix)?.[1];
  return name !== undefined && zoneExists(name) ? inZone(wall, Zone.named(name)) : NaN;
}

const knownZones = new Set<string>();

function zoneExists(name: string): boolean {
  if (!knownZones.has(name) && Zone.exists(name)) knownZones.add(name);
  return knownZones.has(name);
}

function parseDay(text: string, order: DateOrder | undefined): number {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return dateValue(Number(iso[1]), Number(iso[2]), Number(iso[3]));
  const local = YEAR_LAST.exec(text);
  if (local?.[0] === text) {
    const [year, first, second] = [fullYear(local[4]!), Number(local[1]), Number(local[3])];
    if (order === undefined && first !== second) return NaN;
    return order === 'day-first' ? dateValue(year, second, first) : dateValue(year, first, second);
  }
  const words = text.replace(/(?<=\d)(?:st|nd|rd|th)\b/i, '').split(/[ ,./-]+/);
  const name = words.find((word) => !/^\d+$/.test(word));
  const [first, second] = words.filter((word) => word !== name);
  if (words.length !== 3 || name === undefined || first === undefined || second === undefined) return NaN;
  return first.length === 4
    ? dateValue(Number(first), monthNamed(name), Number(second))
    : dateValue(fullYear(second), monthNamed(name), Number(first));
}
