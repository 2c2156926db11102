import widthOf from 'string-width';
import { briefNumber, withoutNoise } from '../../shared/base/value-words';
import type { Value } from '../../shared/base/values';
import { shorten } from '../../shared/base/words';
import { printable } from './output';

export const LONGEST_CELL = 80;

type Cells = readonly (Value | undefined)[];

/** The lines of a table. A column of numbers is set to the right; an undefined cell is empty. */
export function table(header: readonly string[], rows: readonly Cells[], longestCell?: number): string[] {
  return [...tableLines(header, rows, longestCell)];
}

/** The same for any number of rows, which it goes through twice and does not keep. */
export function* tableLines(
  header: readonly string[],
  rows: Iterable<Cells>,
  longestCell = LONGEST_CELL,
): Generator<string> {
  if (header.length === 0) return;
  const columns = header.map((title) => ({ width: widthOf(cellText(title, longestCell)), numeric: true }));
  for (const row of rows) {
    columns.forEach((column, index) => {
      column.width = Math.max(column.width, widthOf(cellText(row[index], longestCell)));
      column.numeric &&= typeof (row[index] ?? 0) === 'number';
    });
  }
  const line = (row: Cells): string =>
    columns
      .map(({ width, numeric }, index) => {
        const cell = cellText(row[index], longestCell);
        const gap = ' '.repeat(width - widthOf(cell));
        return numeric ? gap + cell : cell + gap;
      })
      .join('  ')
      .trimEnd();
  yield line(header);
  yield columns
    .map(({ width }) => '-'.repeat(width))
    .join('  ')
    .trimEnd();
  for (const row of rows) yield line(row);
}

function cellText(value: Value | undefined, most: number): string {
  if (value === undefined) return '';
  if (typeof value === 'number') return briefNumber(value).replaceAll(',', '');
  const text =
    typeof value === 'object'
      ? JSON.stringify(value, (_, inner: Value) => (typeof inner === 'number' ? withoutNoise(inner) : inner))
      : String(value);
  return printable(shorten(text, most));
}
