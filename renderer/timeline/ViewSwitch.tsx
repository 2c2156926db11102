import { useId, type ReactNode } from 'react';
import { entriesOf } from '../ui/panels';
import { chooseView, useTimelineView } from './use-viewport';
import { VIEWS } from './views';

export function ViewSwitch(): ReactNode {
  const [shown, group] = [useTimelineView(), useId()];
  return (
    <div className="segments timeline-views" role="radiogroup" aria-label="View of the timeline">
      {entriesOf(VIEWS).map(([view, { name, description }]) => (
        <label key={view} title={`Shows ${description} (V)`}>
          <input type="radio" name={group} checked={view === shown} onChange={() => chooseView(view)} />
          {name}
        </label>
      ))}
    </div>
  );
}
