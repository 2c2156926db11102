import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/base/words';
import type { Progress } from '../../shared/base/work';

interface PartialProps {
  rows: number;
  progress?: Progress;
  children?: ReactNode;
}

/** Stands above what comes of a file's first rows alone. */
export function PartialNote({ rows, progress, children }: PartialProps): ReactNode {
  return (
    <p className="partial-note" role="note" aria-label="Partial">
      <Hourglass aria-hidden />
      <span className="truncate">
        <b>Only the first {count(rows, 'row')}.</b> {children}
      </span>
      <span className="partial-progress numeric">
        {progress?.doing === 'Running' ? 'Running all rows' : 'Reading the rest'}
        <progress value={progress?.done ?? 0} aria-label="The whole file" />
      </span>
    </p>
  );
}
