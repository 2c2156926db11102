import type { ReactNode } from 'react';
import type { ShownPicture } from '../state/first-picture';
import { useRun } from '../state/run';
import { PartialNote } from '../ui/PartialNote';
import { Plot } from './Plot';
import { chosenView } from './use-viewport';

const stay = (): void => {};

/** Lies where the timeline will be. A file that large nearly always opens in Delay. */
export function FirstPicture({ of }: { of: ShownPicture }): ReactNode {
  const { ticket, node, style, cursor, onDrawn } = of;
  const progress = useRun((run) => run.progress);
  const viewport = chosenView.get() === 'two-clocks' ? of.twoClocks : of.delays;
  return (
    <div className="first-picture">
      <PartialNote rows={of.rows} progress={of.isOver ? { doing: 'Running', done: 1 } : progress}>
        Any mark may change.
      </PartialNote>
      <Plot {...{ ticket, node, style, cursor, viewport, onDrawn }} onView={stay} isPartial />
    </div>
  );
}
