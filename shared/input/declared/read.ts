import { SECOND } from '../../base/duration';
import { BadInput } from '../../base/problem';
import { didYouMean, quote } from '../../base/words';
import type { Work } from '../../base/work';
import { sqlName } from '../../expression/sql/words';
import { isTimestamp, type FieldType } from '../../schema/field-type';
import type { Table } from '../events';
import { badRow, KAFKA_ARRIVALS, namedField, namedTime, type NamedField } from '../fields';
import type { SourceSettings } from '../source-settings';
import { inSteps } from '../steps';
import { TimeReader } from '../time/time-reader';
import { skippedNote, type TimedRows } from '../timed-rows';
import { missingTopicNotes, otherTopics, topicNotes } from '../topics';
import { declaredColumns } from './columns';
import { decoderOf } from './decoders';
import { optionOf, whyNoTime, whyUnreadable } from './faults';
import { START } from './made-up';
import { columnNotes, lostValueNotes, originNotes, unitNotes, type LostValues } from './notes';
import { isFromAvro, isStandIn } from './settings';
import { DeclaredTable, type BoundColumn } from './table';

const DOING = 'Reading the rows as the table does';

/** With no arrival time and no event time, or one that is the clock's, rows come one a second. */
export const steadily = ({ start = START }: SourceSettings, row: number): number => start + row * SECOND;

/** What cannot be read: the rows that fail a real job, with the first of them, and the values that become NULL. */
class Failures {
  first?: { row: number; column: string; why: () => string };
  readonly lost: LostValues[] = [];

  /** `left` marks the rows that are not read, and takes those that fail. */
  constructor(readonly left: Uint8Array) {}

  add(row: number, { name: column }: BoundColumn, why: () => string): void {
    this.left[row] = 1;
    if (!this.first || row < this.first.row) this.first = { row, column, why };
  }
}

/** Whether every value of a ROW can be read. Field by field, that is found without building one. */
function* isWhole(
  raw: Table,
  field: string | undefined,
  type: FieldType,
  source: SourceSettings,
): Work<boolean> {
  if (
    type.kind !== 'ROW' ||
    field === undefined ||
    field.includes('.') ||
    isFromAvro(source) ||
    raw.file?.numberTypes.size
  )
    return false;
  const inner = raw.within?.(field);
  if (!inner || type.fields.some(({ name }) => name.includes('.'))) return false;
  for (const { name, type: own } of type.fields) {
    const read = inner.reader(name);
    if (!read || own!.kind === 'STRING' || (yield* isWhole(inner, name, own!, source))) continue;
    const decode = decoderOf(own!, source);
    let isRead = true;
    yield* inSteps(DOING, inner.length, (from, to) => {
      for (let row = from; row < to && isRead; row++) isRead = decode(read(row)) !== undefined;
    });
    if (!isRead) return false;
  }
  return true;
}

function* findUnreadable(table: DeclaredTable, source: SourceSettings, failures: Failures): Work<void> {
  for (const column of table.columns) {
    const { name, type, computed, written, decode, field, timeAt } = column;
    // One that fails must do so now, and not when a row is shown.
    if (computed && name !== source.eventTime)
      yield* inSteps(DOING, table.length, (from, to) => {
        for (let row = from; row < to; row++) column.read(row);
      });
    const mayLack = source.failOnMissingField && column.metadata === undefined;
    if (computed || (!mayLack && (type.kind === 'STRING' || table.numbers(name)))) continue;
    if (!mayLack && (yield* isWhole(table.raw, field, type, source))) continue;
    const lost: LostValues = { column, rows: 0, first: 0 };
    yield* inSteps(DOING, table.length, (from, to) => {
      for (let row = from; row < to; row++) {
        if (failures.left[row] || (timeAt && !Number.isNaN(timeAt(row)))) continue;
        const value = written(row);
        const decoded = decode(value);
        if (decoded === undefined) failures.add(row, column, () => whyUnreadable(column, row, source)!);
        else if (decoded === null && value !== null && lost.rows++ === 0) lost.first = row;
        else if (
          mayLack &&
          value === null &&
          !table.isPartial(row) &&
          (field === undefined || !Object.hasOwn(table.raw.row(row), field))
        )
          failures.add(
            row,
            column,
            () =>
              `It has no field ${quote(name)}, and the table has ${optionOf(source, 'fail-on-missing-field')}.`,
          );
      }
    });
    if (lost.rows > 0) failures.lost.push(lost);
  }
}

function rowTimeOf(table: DeclaredTable, eventTime: string): BoundColumn {
  const column = table.columns.find(({ name }) => name === eventTime);
  if (column && isTimestamp(column.type)) return column;
  const message = `This must be a TIMESTAMP column, not ${quote(eventTime)}.${column ? '' : didYouMean(eventTime, table.fields)}`;
  throw new BadInput({ setting: ['eventTime'], message });
}

function* readRowTimes(
  table: DeclaredTable,
  column: BoundColumn,
  source: SourceSettings,
  failures: Failures,
): Work<Float64Array> {
  const times = new Float64Array(table.length);
  const { read } = column;
  yield* inSteps(DOING, table.length, (from, to) => {
    for (let row = from; row < to; row++) {
      const time = failures.left[row] ? 0 : read(row);
      if (typeof time === 'number') times[row] = time;
      else if (table.isPartial(row)) times[row] = NaN;
      else
        failures.add(
          row,
          column,
          () => `Its row time, ${sqlName(column.name)}, is NULL. ${whyNoTime(table, column, row, source)}`,
        );
    }
  });
  return times;
}

/**
 * Gives a source's rows their times as its declared table would. Where that would fail the job, it throws `BadInput`.
 * `captured` is their arrival if neither the source nor Kafka gives one.
 */
export function* readDeclared(raw: Table, written: SourceSettings, captured?: NamedField): Work<TimedRows> {
  // A time that was decoded from a binary format is not in the form that the table's own would have.
  const source: SourceSettings = raw.file?.isDecoded ? { ...written, timestamps: 'any' } : written;
  const [arrival = captured, partition] = (
    [
      ['arrivalTime', KAFKA_ARRIVALS, namedTime],
      ['partition', ['kafka.partition'], namedField],
    ] as const
  ).map(([setting, usual, find]) => {
    if (source.static) return undefined;
    const name =
      source[setting] ?? usual.find((each) => raw.length > 0 && (raw.reader(each)?.(0) ?? null) !== null);
    return name === undefined ? undefined : find(raw, setting, name);
  });
  // Kafka's timestamps are milliseconds, however small.
  const reader = new TimeReader(
    raw,
    arrival ? [arrival] : [],
    source.arrivalTime
      ? { ...source, timeZone: source.arrivalZone ?? source.timeZone }
      : { ...source, timeFormat: 'milliseconds' },
  );
  const stated = arrival && (yield* reader.read(arrival));
  const table = new DeclaredTable(
    raw,
    declaredColumns(source.columns!),
    source,
    stated,
    stated ? (row) => stated[row]! : (row) => steadily(source, row),
  );

  if (raw.file?.kafkaClock && table.columns.some(({ field }) => field === 'kafka')) {
    const message =
      'Tidemark keeps the envelope of a dump under "kafka", so it cannot read a column of that name. That is a limit of Tidemark, not of Flink.';
    throw new BadInput({ file: raw.file.name, message });
  }

  const failures = new Failures(otherTopics(raw, source));
  const own = rowsWithout(failures.left).length;
  const faults = [...(raw.faults ?? [])].filter(([row]) => !failures.left[row]);
  for (const [row] of faults) failures.left[row] = 1;
  const untimed = stated?.includes(NaN)
    ? stated.findIndex((time, row) => Number.isNaN(time) && !table.isPartial(row) && !raw.faults?.has(row))
    : -1;
  if (untimed >= 0) throw badRow(raw, arrival!, untimed, reader.whyUnreadable(arrival!, untimed));
  yield* findUnreadable(table, source, failures);
  const rowTime =
    source.static || source.eventTime === undefined ? undefined : rowTimeOf(table, source.eventTime);
  const eventTimes = rowTime
    ? yield* readRowTimes(table, rowTime, source, failures)
    : (stated ?? new Float64Array(table.length).map((_, row) => steadily(source, row)));

  const { firstUnreadable, unreadable = 0, name: file } = raw.file ?? {};
  const broken = firstUnreadable ?? (faults[0] && { place: raw.place(faults[0][0]), message: faults[0][1] });
  const first = failures.first && {
    place: table.place(failures.first.row),
    column: failures.first.column,
    message: failures.first.why(),
  };
  const fatal = (source.ignoreParseErrors ? undefined : broken) ?? first;
  if (fatal && !source.skipUnreadable) {
    const ofDump = fatal === firstUnreadable && firstUnreadable.ofDump;
    throw new BadInput({
      file,
      place: fatal.place,
      ...(fatal === first && { column: first.column }),
      failsJob: !isStandIn(source) && !ofDump,
      message: isStandIn(source)
        ? `${fatal.message} This row is not the bytes that Flink reads, so the limit may be Tidemark's alone.`
        : ofDump
          ? `The dump has no whole message on this line, which says nothing of what Flink would do. ${fatal.message} Remove the line, or dump the topic again.`
          : `Flink would fail the job at this row. ${fatal.message}`,
    });
  }
  const rows = rowsWithout(failures.left);
  const skipped = own - rows.length + unreadable;
  const isUntimed = !source.static && !arrival && !rowTime;
  const notes = [
    ...originNotes(source, raw, !isUntimed, partition !== undefined),
    ...(skipped > 0 ? [skippedNote(skipped, (broken ?? first)!)] : []),
    ...topicNotes(table.length - own, source),
    ...missingTopicNotes(raw, source),
    ...columnNotes(table, source),
    ...lostValueNotes(table, failures.lost, source),
    ...(rowTime ? unitNotes(rowTime, eventTimes, rows) : []),
  ];
  return { table, rows, eventTimes, stated, arrival, partition, skipped, notes, isUntimed };
}

function rowsWithout(failed: Uint8Array): Uint32Array {
  const rows = new Uint32Array(failed.length);
  let length = 0;
  for (let row = 0; row < failed.length; row++) if (!failed[row]) rows[length++] = row;
  return rows.subarray(0, length);
}
