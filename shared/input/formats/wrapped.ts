import { BadInput } from '../../base/problem';
import { isRow, readField, type Row, type Value } from '../../base/values';
import { count, list, quote } from '../../base/words';
import { AS_WRITTEN } from '../file-settings';
import { guessSource } from '../guess';
import type { SourceSettings } from '../source-settings';
import { inlineTable } from '../table/inline-table';
import { badFile, type ByteSource } from './format';
import { partsAmong } from './kafka/envelopes';
import { namesOuter } from './outer';
import type { TableBuilder } from './table-builder';

// A file that is one object, with its rows somewhere inside: {"count": 2, "events": […]}.

const DEEPEST = 4;

/** The items of a list, or of an object that holds rows by their ids, which go in `_id`. */
export function rowsHeldBy(value: Value | undefined): readonly Row[] | undefined {
  if (Array.isArray(value)) return value.every(isRow) ? value : undefined;
  const entries = isRow(value) ? Object.entries(value) : [];
  if (entries.length < 3 || !entries.every((entry): entry is [string, Row] => isRow(entry[1])))
    return undefined;
  const isShared = (name: string): boolean => entries.every(([, row]) => name in row);
  return Object.keys(entries[0]![1]).some(isShared)
    ? entries.map(([_id, row]) => ({ _id, ...row }))
    : undefined;
}

/** pandas writes a table as its columns by the number of each row or, with `orient="split"`, as names and lists. */
function rowsOfFrame(frame: Row): Row[] | undefined {
  const { columns, data } = frame;
  if (
    Array.isArray(columns) &&
    Array.isArray(data) &&
    data.every(Array.isArray) &&
    columns.every((name) => typeof name === 'string')
  )
    return data.map((cells: Value[]) =>
      Object.fromEntries(columns.map((name, at) => [name, cells[at] ?? null])),
    );
  const entries = Object.entries(frame);
  if (entries.length === 0 || !entries.every((entry): entry is [string, Row] => isRow(entry[1])))
    return undefined;
  const numbers = Object.keys(entries[0]![1]);
  const isColumn = ([, column]: [string, Row]): boolean =>
    numbers.every((number) => /^\d+$/.test(number) && number in column);
  return numbers.length > 1 && entries.every(isColumn)
    ? numbers.map((number) => Object.fromEntries(entries.map(([name, column]) => [name, column[number]!])))
    : undefined;
}

interface Holder {
  path: string;
  rows: readonly Row[];
}

function holdersIn(value: Value, path: string, depth: number): Holder[] {
  const rows = rowsHeldBy(value);
  if (rows?.length && (Array.isArray(value) || hasTime(rows))) return [{ path, rows }];
  if (!isRow(value) || depth === DEEPEST) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    holdersIn(inner, path ? `${path}.${name}` : name, depth + 1),
  );
}

function hasTime(rows: readonly Row[]): boolean {
  return guessSource(inlineTable(rows.slice(0, 20))).eventTime !== undefined;
}

/** Undefined if the object is itself the row. */
export function rowsWrappedIn(
  wrapper: Row,
  source: ByteSource,
  builder: TableBuilder,
  settings: SourceSettings,
): readonly Row[] | undefined {
  if (partsAmong(Object.keys(wrapper)) || settings.changelog === 'canal') return undefined;
  // Among parts of JSON Lines, one may happen to have a single row.
  const isPart = builder.nameOfPart(source) !== '';
  if (isPart && builder.length > 0 && !builder.facts.outer) return undefined;
  const frame = rowsOfFrame(wrapper);
  if (frame) return frame;
  const all = holdersIn(wrapper, '', 0);
  const longest = Math.max(...all.map(({ rows }) => rows.length));
  // One warning with a time is not what a file is about, beside a long list.
  const timed = all.filter(({ rows }) => hasTime(rows) && (rows.length > 1 || longest < 10));
  const [holder, ...others] = timed.length > 0 ? timed : all;
  // The last of several pages is often empty.
  const isEmptyPage =
    isPart && Object.values(wrapper).some((value) => Array.isArray(value) && value.length === 0);
  if (!holder) return isEmptyPage && !hasTime([wrapper]) ? [] : undefined;

  const { path, rows } = holder;
  const record = Object.fromEntries(
    Object.entries(wrapper).map(([name, value]) => [name, Array.isArray(value) ? [] : value]),
  );
  const isNamed = namesOuter(settings, record);
  builder.facts.outer = { record, field: path, isKept: isNamed };
  if (isNamed || ((timed.length === 0 || isPart) && hasTime([wrapper]))) {
    const isShadowed = isNamed && readField(rows[0]!, settings.eventTime ?? '') !== undefined;
    const message = `The file is one object, and is read as one row. To read the ${count(rows.length, 'row')} within it, set “Rows field” (rowsIn) to ${quote(path)}.`;
    if (path && !isPart) builder.note('wrapped-rows', isShadowed ? 'warning' : 'notice', message);
    return undefined;
  }
  if (others.length > 0) {
    const paths = [holder, ...others].map((each) => each.path);
    throw new BadInput({
      ...badFile(
        source,
        `The file is one object with several lists of rows: ${list(paths.map(quote), 'and', 8)}.`,
      ).problem,
      remedy: { setting: ['rowsIn'], values: paths.slice(0, 8) },
    });
  }
  const where = path ? `in ${quote(path)}` : 'that it holds by their ids, which are in "_id"';
  const message = `The file is one object, so its rows are those ${where}. To read it as one row, set “Rows field” (rowsIn) to ${quote(AS_WRITTEN)}.`;
  builder.note('wrapped-rows', 'notice', message);
  return rows;
}
