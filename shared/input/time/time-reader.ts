import { BadInput } from '../../base/problem';
import { asNumber, asText, type Value } from '../../base/values';
import { quote } from '../../base/words';
import type { Work } from '../../base/work';
import { MAX_INSTANT, Zone } from '../../base/zone';
import type { InputNote, Table } from '../events';
import { badRow, type NamedField } from '../fields';
import { inSteps, median, spread } from '../steps';
import { inZone, parseDate, parseIso, yearLastParts, type DateOrder } from './dates';
import { timeNote } from './likelihood';
import { parseTimeFormat, type TimeFormat } from './time-format';
import { fromDigits, fromNumber, fromSerial, SMALLEST_EPOCH, unitOfMagnitude } from './units';

const SAMPLE = 1001;

/** Turns the time fields of one table into milliseconds. */
export class TimeReader {
  readonly notes: InputNote[] = [];
  private readonly format: TimeFormat;
  private readonly zone: Zone;
  private order: DateOrder | undefined;

  constructor(
    private readonly table: Table,
    /** All that will be read, since a date in one can show the order of day and month in another. */
    private readonly fields: readonly NamedField[],
    settings: { timeFormat: string; timeZone: string },
  ) {
    this.format = parseTimeFormat(settings.timeFormat);
    this.zone = Zone.named(settings.timeZone);
    this.order = this.format.order;
  }

  /** A time for each row, NaN where it is unreadable. The result may be the table's own storage. */
  *read(field: NamedField): Work<Float64Array> {
    const sample = this.sample(field);
    const magnitude = median(sample.flatMap((value) => asNumber(value) ?? []).map(Math.abs));
    const { file } = this.table;
    const stated = file?.instants.has(field.name) ? 'milliseconds' : this.format.unit;
    const unit = stated ?? (file ? unitOfMagnitude(magnitude ?? 0) : 'milliseconds');
    const { pattern } = this.format;
    const patterned = pattern && sample.some((value) => !Number.isNaN(pattern(asText(value), this.zone)));
    // Among dates, a stray small number is a slip, not a time in 1970.
    const amongDates = sample.filter((value) => asNumber(value) === undefined).length > sample.length / 2;
    const numeric = !patterned && !(amongDates && this.table.file && (magnitude ?? 0) < SMALLEST_EPOCH);

    let times = numeric && unit === 'milliseconds' ? this.table.numbers?.(field.name) : undefined;
    if (!times || !areInstants(times)) {
      const parse = (value: Value): number => this.parse(value, numeric ? unit : undefined);
      const parsed = (times = new Float64Array(this.table.length));
      const { zone } = this;
      const isoAt =
        !pattern && this.table.parser?.(field.name, (bytes, start, end) => parseIso(bytes, start, end, zone));
      const fill = (from: number, to: number): void => {
        for (let row = from; row < to; row++) {
          const time = isoAt ? isoAt(row) : NaN;
          parsed[row] = Math.abs(time) <= MAX_INSTANT ? time : parse(field.read(row));
        }
      };
      if (sample.some((value) => this.needsOrder(value))) yield* this.findOrder();
      yield* inSteps('Reading times', parsed.length, fill);
      if (
        !this.order &&
        parsed.includes(NaN) &&
        parsed.some((time, row) => Number.isNaN(time) && this.needsOrder(field.read(row)))
      ) {
        yield* this.findOrder();
        yield* inSteps('Reading times', parsed.length, fill);
      }
    }
    const counted = numeric && !amongDates && magnitude !== undefined && unit !== 'spreadsheet';
    const numbers = counted ? { magnitude, unit, stated: stated !== undefined } : undefined;
    this.keepGravest(timeNote({ table: this.table, field, times }, numbers));
    return times;
  }

  /** Why a row's time is NaN. */
  whyUnreadable(field: NamedField, row: number): string {
    const value = field.read(row);
    if (value === null || value === '') return `${quote(field.name)} is empty, so the row has no time.`;
    const start = `${quote(field.name)} is ${quote(value)}, which is`;
    if (Math.abs(asNumber(value) ?? 0) >= SMALLEST_EPOCH && !this.format.pattern) {
      return `${start} outside the years up to 9999. If the unit is wrong, set the time format.`;
    }
    if (this.format.pattern) return `${start} not a time in the pattern of the time format.`;
    if (this.order && yearLastParts(asText(value))) return `${start} not a time when read ${this.order}.`;
    return `${start} not a time. Write it like 2026-03-14T12:00:00Z, or give its pattern as the time format.`;
  }

  /** Both time fields mostly have the same fault, so one note on units is enough. */
  private keepGravest(note: InputNote | undefined): void {
    const known = this.notes.findIndex(({ code }) => code === note?.code);
    if (note && known < 0) this.notes.push(note);
    else if (note?.severity === 'warning' && this.notes[known]!.severity === 'notice')
      this.notes[known] = note;
  }

  private sample(field: NamedField): Value[] {
    const values = spread(this.table.length, SAMPLE).map((row) => field.read(row));
    return values.filter((value) => value !== null && value !== '');
  }

  private parse(value: Value, unit: TimeFormat['unit']): number {
    if (typeof value !== 'string' && typeof value !== 'number') return NaN;
    let time = this.format.pattern?.(String(value), this.zone) ?? NaN;
    if (Number.isNaN(time) && typeof value === 'string') {
      // Digits never have a dash or a slash there, and most dates do.
      const number = value[4] === '-' ? undefined : asNumber(value.trim());
      if (number === undefined) time = parseDate(value, this.zone, this.order);
      else if (unit === 'spreadsheet') return this.parse(number, unit);
      else if (unit) time = fromDigits(value.trim(), unit);
    } else if (Number.isNaN(time) && typeof value === 'number' && unit) {
      if (unit !== 'spreadsheet') time = fromNumber(value, unit);
      else if (Math.abs(value) < 3e6) time = inZone(fromSerial(value), this.zone);
    }
    return Math.abs(time) <= MAX_INSTANT ? time + 0 : NaN;
  }

  private needsOrder(value: Value): boolean {
    if (this.order || this.format.pattern || typeof value !== 'string') return false;
    const parts = yearLastParts(value);
    return parts !== undefined && parts.first !== parts.second && Math.min(parts.first, parts.second) <= 12;
  }

  /** The first date with a part above 12 decides for all. */
  private *findOrder(): Work<void> {
    let unclear: { field: NamedField; row: number } | undefined;
    for (const field of this.fields) {
      yield* inSteps('Reading dates', this.table.length, (from, to) => {
        for (let row = from; row < to && !this.order; row++) {
          if (!this.needsOrder(field.read(row))) continue;
          const { first, second } = yearLastParts(asText(field.read(row)))!;
          if (first > 12 || second > 12) this.order = first > 12 ? 'day-first' : 'month-first';
          unclear ??= { field, row };
        }
      });
    }
    if (this.order || !unclear) return;
    const written = asText(unclear.field.read(unclear.row));
    const doubt = `Day and month cannot be told apart in ${quote(written)} or in any other row.`;
    if (yearLastParts(written)!.mark !== '.') {
      const { problem } = badRow(this.table, { ...unclear.field, setting: 'timeFormat' }, unclear.row, doubt);
      throw new BadInput({
        ...problem,
        remedy: { setting: ['timeFormat'], values: ['day-first', 'month-first'] },
      });
    }
    this.order = 'day-first';
    const message = `${doubt} Dates with dots were read day first; set the time format to "day-first" or "month-first" to settle it.`;
    this.notes.push({ code: 'date-order', severity: 'notice', message });
  }
}

function areInstants(times: Float64Array): boolean {
  for (let i = 0; i < times.length; i++) {
    const time = times[i]!;
    if (Math.floor(time) !== time || Math.abs(time) > MAX_INSTANT) return false;
  }
  return true;
}
