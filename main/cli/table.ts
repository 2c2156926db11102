import widthOf from 'string-width';
import { briefNumber, withoutNoise } from '../../shared/base/value-words';
import type { Value } from '../../shared/base/values';
import { shorten } from '../../shared/base/words';
import { printable } from './output';

export const LONGEST_CELL = 80;

/** The lines of a table. A column of numbers is set to the right; an undefined cell is empty. */
export function table(
  header: readonly string[],
  rows: readonly (readonly (Value | undefined)[])[],
  longestCell = LONGEST_CELL,
): string[] {
  const columns = header.map((title, column) => {
    const values = rows.map((row) => row[column]);
    const cells = [title, ...values].map((value) => cellText(value, longestCell));
    const width = cells.reduce((widest, cell) => Math.max(widest, widthOf(cell)), 0);
    const numeric = values.every((value) => typeof (value ?? 0) === 'number');
    cells.splice(1, 0, '-'.repeat(width));
    return cells.map((cell) => {
      const gap = ' '.repeat(width - widthOf(cell));
      return numeric ? gap + cell : cell + gap;
    });
  });
  return (columns[0] ?? []).map((_, line) =>
    columns
      .map((cells) => cells[line])
      .join('  ')
      .trimEnd(),
  );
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
