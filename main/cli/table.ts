import widthOf from 'string-width';
import { asText, type Value } from '../../shared/base/values';
import { formatNumber, shorten } from '../../shared/base/words';
import { printable } from './output';

/** The lines of a table. A column of numbers is set to the right; an undefined cell is empty. */
export function table(
  header: readonly string[],
  rows: readonly (readonly (Value | undefined)[])[],
): string[] {
  const columns = header.map((title, column) => {
    const values = rows.map((row) => row[column]);
    const cells = [title, ...values].map(cellText);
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

function cellText(value: Value | undefined): string {
  if (value === undefined) return '';
  // A whole number may be an id or a year, and a tiny one must not turn into 0.
  if (typeof value === 'number' && !Number.isInteger(value)) {
    return Math.abs(value) < 1
      ? String(Number(value.toPrecision(4)))
      : formatNumber(value).replaceAll(',', '');
  }
  return printable(shorten(asText(value), 80));
}
