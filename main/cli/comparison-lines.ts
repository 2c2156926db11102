import { plainText } from '../../shared/base/sentence';
import { formatNumber, shorten } from '../../shared/base/words';
import type { ComparedRow, LinedUp } from '../../shared/insight/compare/line-up';
import { cellText, describeAgreement } from '../../shared/insight/compare/words';
import { printable } from './output';
import { LONGEST_CELL, table } from './table';

const ROWS_SHOWN = 50;

/** The results, those that differ first, each with its causes under it. */
export function* comparedLines(titles: readonly string[], comparison: LinedUp): Generator<string> {
  const { rows, results } = comparison;
  yield describeAgreement(comparison);
  if (rows.length === 0) return;
  yield '';
  const shown = rows.slice(0, ROWS_SHOWN);
  const lines = table(
    ['', 'sink', 'result', ...titles],
    shown.map(({ differs, sink, name, cells }) => [
      differs ? '!' : '',
      sink,
      name,
      // The difference may lie at the end of a cell.
      ...cells.map(cellText).map((text) => (differs ? text : shorten(text, LONGEST_CELL))),
    ]),
    Infinity,
  );
  yield* lines.splice(0, lines.length - shown.length);
  for (const [index, { causes }] of shown.entries()) {
    yield lines[index]!;
    for (const { sentence } of causes) yield `     ${printable(plainText(sentence))}`;
  }
  if (results > ROWS_SHOWN) yield `and ${formatNumber(results - ROWS_SHOWN)} more`;
}

/** A row as `--json` gives it. */
export function printedRow(row: ComparedRow): object {
  return { ...row, causes: row.causes.map(({ sides, sentence }) => ({ sides, text: plainText(sentence) })) };
}
