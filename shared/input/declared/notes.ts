import { count, list, quote } from '../../base/words';
import { typeText } from '../../expression/sql/types';
import { sqlName } from '../../expression/sql/words';
import { isTimestamp } from '../../schema/field-type';
import type { InputNote, Table } from '../events';
import type { SourceSettings } from '../source-settings';
import { median, spread } from '../steps';
import { whyUnreadable } from './faults';
import { START } from './made-up';
import { nullColumns } from './null-columns';
import { isFromAvro } from './settings';
import { fineTimeNotes } from './stored-numbers';
import type { BoundColumn, DeclaredTable } from './table';

// What is worth telling about a declared table's rows, short of a failure.

/** A number that is taken in the wrong unit is a time in 1970, or far ahead. */
export function unitNotes(
  { name, computed }: BoundColumn,
  times: Float64Array,
  rows: Uint32Array,
): InputNote[] {
  const year = new Date(
    median(spread(rows.length, 101).map((at) => times[rows[at]!]!)) ?? START,
  ).getUTCFullYear();
  if (!computed || (year > 1971 && year < 2200)) return [];
  const message = `The row time ${sqlName(name)} is in the year ${year}, so its number is probably in another unit: TO_TIMESTAMP_LTZ takes milliseconds with 3 and seconds with 0, and FROM_UNIXTIME takes seconds.`;
  return [{ code: 'time-unit', severity: 'warning', message }];
}

/** A first line of words looks like a header, and may be a row. */
function headerNotes({ raw, fields, columns }: DeclaredTable): InputNote[] {
  const isByPosition =
    columns.some(({ field }) => field !== undefined) && !fields.some((name) => raw.reader(name));
  if (raw.file?.cells !== 'named' || !isByPosition) return [];
  const message = `The line ${quote(raw.fields.join(', '))} was taken for a header and left out, though it names no column. To Flink's CSV format it is a row. If it is one, put the columns' names above it.`;
  return [{ code: 'unsure-header', severity: 'warning', message }];
}

export function columnNotes(table: DeclaredTable, source: SourceSettings): InputNote[] {
  const sample = spread(table.length, 1000);
  const firstWhere = (test: (row: number) => unknown): number | undefined => {
    for (let row = 0; row < table.length; row++) if (test(row)) return row;
    return undefined;
  };
  const whyUnread = (name: string): string | undefined => {
    const column = table.columns.find((each) => each.name === name)!;
    const row = firstWhere((each) => column.written(each) !== null);
    return row === undefined ? undefined : whyUnreadable(column, row, source);
  };
  const perColumn = table.columns.flatMap((column): InputNote[] => {
    const { name, type, notNull, read, written } = column;
    const row =
      notNull && !table.numbers(name)
        ? firstWhere((each) => read(each) === null && !table.isPartial(each) && !table.raw.faults?.has(each))
        : undefined;
    if (row !== undefined) {
      const message = `${sqlName(name)} is declared NOT NULL, but is NULL in ${table.place(row)}. Flink does not check that, and may read it as any value, so Tidemark cannot tell what the real job does with such a row.`;
      return [{ code: 'null-in-not-null', severity: 'warning', message }];
    }
    const isFine = (value: unknown): boolean => typeof value === 'string' && /\.\d{3}0*[1-9]/.test(value);
    if (!isTimestamp(type) || !sample.some((each) => isFine(written(each)))) return [];
    return [
      {
        code: 'cut-digits',
        severity: 'notice',
        message: `${sqlName(name)} has digits below a millisecond. Flink keeps them, and Tidemark cuts them off.`,
      },
    ];
  });
  const { file } = table;
  const fine = table.columns.flatMap(({ type, path }) =>
    file && path !== undefined ? fineTimeNotes(type, path, file, isFromAvro(source)) : [],
  );
  return [
    ...headerNotes(table),
    ...nullColumns(table, whyUnread),
    ...new Map([...perColumn, ...fine].toReversed().map((note) => [note.code, note])).values(),
  ];
}

export function originNotes(
  source: SourceSettings,
  raw: Table,
  isTimed: boolean,
  isPartitioned: boolean,
): InputNote[] {
  const { table = 'this table', madeUp, parallelism = 1 } = source;
  const notice = (code: string, message: string): InputNote[] => [{ code, severity: 'notice', message }];
  if (madeUp && !source.file && !source.events)
    return notice(
      'made-up-rows',
      `The ${count(raw.length, 'row')} of ${table} ${raw.length > 1 ? 'are' : 'is'} made up, so this run shows how the job works, but nothing about your data.`,
    );
  return [
    ...(isTimed
      ? []
      : notice(
          'no-times',
          `The rows of ${table} say neither when they happened nor when they arrived, so this run reads one a second. A Kafka dump, or the source's arrival time, would tell.`,
        )),
    ...(isPartitioned || parallelism === 1
      ? []
      : notice(
          'no-partitions',
          `The rows of ${table} name no partition, so this run takes the topic to have one. A Kafka dump, or the source's partition field, would tell.`,
        )),
  ];
}

/** The rows in which a column has a value that is read as NULL. */
export interface LostValues {
  column: BoundColumn;
  rows: number;
  first: number;
}

/** A column that loses them all is a `null-column`, unless its numbers are only too large. */
export function lostValueNotes(
  table: DeclaredTable,
  lost: readonly LostValues[],
  source: SourceSettings,
): InputNote[] {
  const [worst, ...rest] = lost
    .filter(({ column, rows }) => rows < table.length || column.type.kind === 'DECIMAL')
    .toSorted((a, b) => b.rows - a.rows);
  if (!worst) return [];
  const { column, rows, first } = worst;
  const cause =
    whyUnreadable(column, first, source) ??
    `${quote(column.written(first))} does not fit ${typeText(column.type)}. Declare more digits.`;
  const also =
    rest.length > 0
      ? ` So are some of ${list(
          rest.map((each) => sqlName(each.column.name)),
          'and',
          5,
        )}.`
      : '';
  const message = `${count(rows, 'value')} of ${sqlName(column.name)} ${rows > 1 ? 'are' : 'is'} read as NULL, the first in ${table.place(first)}: ${cause}${also}`;
  return [{ code: 'values-read-as-null', severity: 'warning', column: column.name, message }];
}
