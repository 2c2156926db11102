import { Check, TriangleExclamationPoint } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/base/words';
import { useQuery } from '../state/query';
import { showTab } from '../state/view';
import { Button } from '../ui/Button';

export function FindingsButton(): ReactNode {
  const findings = useQuery('findings', undefined);
  if (!findings) return null;
  const notices = findings.filter(({ severity }) => severity === 'notice').length;
  const warnings = findings.length - notices;
  return (
    <Button title="Findings" onClick={() => showTab('findings')}>
      {warnings > 0 ? (
        <TriangleExclamationPoint aria-hidden className="tone-late" />
      ) : (
        <Check aria-hidden className="tone-on-time" />
      )}
      {warnings > 0 ? <span className="tone-late">{count(warnings, 'warning')}</span> : 'No warnings'}
      {notices > 0 && <span className="faint">· {count(notices, 'notice')}</span>}
    </Button>
  );
}
