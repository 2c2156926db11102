import type { ReactNode } from 'react';
import type { Progress } from '../../shared/base/work';
import { Button } from './Button';

export function ProgressBar({
  progress,
  onCancel,
}: {
  /** Without `done`, the bar only moves. */
  progress: Pick<Progress, 'doing'> & Partial<Progress>;
  onCancel?: () => void;
}): ReactNode {
  return (
    <div className="progress">
      <span>{progress.doing}</span>
      <progress value={progress.done} aria-label={progress.doing} />
      {onCancel && (
        <Button look="quiet" onClick={onCancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}
