import type { ReactNode } from 'react';
import { list } from '../../shared/base/words';
import type { Side } from '../../shared/insight/compare/comparison';
import { SCORE_HEADINGS, scoreTexts } from '../../shared/insight/compare/words';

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
