import type { ReactNode } from 'react';
import type { DiffLine } from '../../shared/sql/diff';
import './sql.css';

const LINES = {
  '+': { Text: 'ins', sign: '+' },
  '-': { Text: 'del', sign: '−' },
  ' ': { Text: 'span', sign: '' },
} as const;

/** An edit to the script. The room is narrow, so the indent that all its lines share is left out. */
export function Diff({ lines }: { lines: readonly DiffLine[] }): ReactNode {
  if (lines.length === 0) return null;
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)).filter((at) => at >= 0));
  return (
    <div className="sql-diff" role="group" aria-label="Edit to the SQL">
      {lines.map(({ change, line, text }, index) => {
        const { Text, sign } = LINES[change];
        return (
          <div key={index} data-change={change}>
            <span>{line}</span>
            <span>{sign}</span>
            <Text>{text.slice(indent)}</Text>
          </div>
        );
      })}
    </div>
  );
}
