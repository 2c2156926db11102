import { Check, CircleAlert, Dices, History, TriangleExclamationPoint } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/base/words';
import { useLacksFiles } from '../sql/MadeUp';
import { useRun } from '../state/run';
import { showTab } from '../state/view';
import { Button } from '../ui/Button';
import { useFindings } from './use-findings';

export function FindingsButton(): ReactNode {
  const findings = useFindings();
  const broken = useRun((run) => run.refused.length > 0);
  const lacksFiles = useLacksFiles();
  if (!findings) return null;
  if (findings === 'outdated')
    return (
      <Button title="Findings" onClick={() => showTab('findings')}>
        {broken ? <CircleAlert aria-hidden className="tone-dropped" /> : <History aria-hidden />}
        {broken ? <span className="tone-dropped">Cannot run</span> : 'Not checked yet'}
      </Button>
    );
  // A count, or a tick, would read as a verdict on the user's data.
  if (lacksFiles)
    return (
      <Button title="Findings" onClick={() => showTab('findings')}>
        <Dices aria-hidden className="tone-late" />
        <span className="tone-late">Made-up rows</span>
        {findings.length > 0 && <span className="faint">· {count(findings.length, 'finding')}</span>}
      </Button>
    );
  const [errors, warnings, notices] = ['error', 'warning', 'notice'].map(
    (level) => findings.filter(({ severity }) => severity === level).length,
  ) as [number, number, number];
  return (
    <Button title="Findings" onClick={() => showTab('findings')}>
      {errors > 0 ? (
        <CircleAlert aria-hidden className="tone-dropped" />
      ) : warnings > 0 ? (
        <TriangleExclamationPoint aria-hidden className="tone-late" />
      ) : (
        <Check aria-hidden className="tone-on-time" />
      )}
      {errors > 0 && <span className="tone-dropped">{count(errors, 'error')}</span>}
      {warnings > 0 && (
        <span className="tone-late">{`${errors > 0 ? '· ' : ''}${count(warnings, 'warning')}`}</span>
      )}
      {errors + warnings === 0 && 'No warnings'}
      {notices > 0 && <span className="faint">· {count(notices, 'notice')}</span>}
    </Button>
  );
}
