import { formatNumber } from '../../shared/base/words';
import type { Comparison } from '../../shared/insight/compare/comparison';
import { cellText, describeAgreement } from '../../shared/insight/compare/words';
import { table } from './table';

const ROWS_SHOWN = 50;

/** The results, those that differ first. */
export function* comparedLines(
  titles: readonly string[],
  comparison: Omit<Comparison, 'sides'>,
): Generator<string> {
  const { rows, results } = comparison;
  yield describeAgreement(comparison);
  if (rows.length === 0) return;
  yield '';
  yield* table(
    ['', 'sink', 'result', ...titles],
    rows
      .slice(0, ROWS_SHOWN)
      .map(({ differs, sink, name, cells }) => [differs ? '!' : '', sink, name, ...cells.map(cellText)]),
  );
  if (results > ROWS_SHOWN) yield `and ${formatNumber(results - ROWS_SHOWN)} more`;
}
