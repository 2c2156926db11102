import type { ReactNode } from 'react';
import { list } from '../../shared/base/words';
import type { ComparedRow, Side } from '../../shared/insight/compare/comparison';
import { cellText, SCORE_HEADINGS, scoreTexts } from '../../shared/insight/compare/words';
import type { TableColumn } from '../ui/VirtualTable';

/** Each side's totals, or why it does not run. */
export function Scores({
  sides,
  action,
}: {
  sides: readonly Side[];
  action?: (side: Side) => ReactNode;
}): ReactNode {
  return (
    <table className="plain-table compare-scores" aria-label="Totals">
      <thead>
        <tr>
          <th>Run</th>
          {SCORE_HEADINGS.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
          <th>Set aside</th>
        </tr>
      </thead>
      <tbody>
        {sides.map((side) => (
          <tr key={side.title}>
            <th scope="row">{action?.(side) ?? side.title}</th>
            {side.score ? scoreTexts(side.score).map((text, index) => <td key={index}>{text}</td>) : null}
            {side.score ? (
              <td className="faint" title={list(side.score.setAside)}>
                {list(side.score.setAside, 'and', 1)}
              </td>
            ) : (
              <td colSpan={6} className="faint">
                {side.refusal}
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function resultColumns<Row extends ComparedRow>(
  titles: readonly string[],
  rows: readonly Row[],
): TableColumn<Row>[] {
  const several = new Set(rows.map(({ sink }) => sink)).size > 1;
  return [
    {
      title: 'Result',
      cell: ({ sink, name, differs }) => (
        <span className={differs ? 'tone-dropped' : ''} title={name}>
          {differs && '≠ '}
          {several && `${sink}: `}
          {name}
        </span>
      ),
    },
    ...titles.map((title, index): TableColumn<Row> => ({
      title,
      cell: ({ cells }) => cellText(cells[index] ?? null),
    })),
  ];
}
