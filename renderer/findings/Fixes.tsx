import { FlaskConical } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { capitalise } from '../../shared/base/words';
import type { Finding } from '../../shared/explanation/finding';
import { editInWords } from '../../shared/graph/edit-words';
import type { Fix } from '../../shared/insight/fixes';
import { editsBesideScript } from '../../shared/sql';
import { laidOutLike } from '../canvas/layout';
import { overwrite } from '../files/gate';
import { Diff } from '../sql/Diff';
import { planLaidOut } from '../sql/layout';
import { useJob } from '../state/query';
import { isCurrent, useRun } from '../state/run';
import { Button } from '../ui/Button';
import { ProgressBar } from '../ui/ProgressBar';
import './findings.css';

/** On a longer run, fixes are tried only when asked for. */
const QUICK_FRAMES = 60_000;

function apply({ title, pipeline }: Fix): void {
  // The run is of the pipeline before any node was moved.
  const laidOut = pipeline.script === undefined ? laidOutLike : planLaidOut;
  overwrite(`Applied “${title}”.`, (now) => laidOut(now, pipeline));
}

/** The edits that were run and helped with a finding. */
export function Fixes({ finding: { code, node }, quiet }: { finding: Finding; quiet?: boolean }): ReactNode {
  const shown = useRun((run) => run.shown)!;
  const settledRun = useRun(isCurrent);
  const { start, cancel, progress, result } = useJob('fixes');
  const { ticket } = shown;
  const quick = shown.overview.lastFrame <= QUICK_FRAMES;
  useEffect(
    () => (quick ? start({ ticket, code, node }) : cancel()),
    [start, cancel, quick, ticket, code, node],
  );
  if (progress) return progress.done > 0 && <ProgressBar progress={progress} onCancel={cancel} />;
  if (!result)
    return (
      !quick && (
        <Button icon={FlaskConical} onClick={() => start({ ticket, code, node })}>
          Try fixes on all rows
        </Button>
      )
    );
  if (result.length === 0) return !quiet && <p className="faint">Tidemark found no fix for this.</p>;
  return result.map((fix) => (
    <div key={fix.title} className="card stack" role="group" aria-label={fix.title}>
      <div className="row">
        <h3 className="grow tone-strong">{fix.title}</h3>
        <Button disabled={!settledRun} onClick={() => apply(fix)}>
          Apply
        </Button>
      </div>
      <dl className="facts small">
        <dt>Gain</dt>
        <dd>{capitalise(fix.gain)}</dd>
        <dt>Cost</dt>
        <dd>{capitalise(fix.cost)}</dd>
        <Edits fix={fix} />
      </dl>
      {fix.diff && <Diff lines={fix.diff} />}
    </div>
  ));
}

/** Those that its diff does not show. */
function Edits({ fix: { pipeline, edits } }: { fix: Fix }): ReactNode {
  const listed = editsBesideScript(pipeline, edits);
  if (listed.length === 0) return null;
  return (
    <>
      <dt>{listed.length > 1 ? 'Edits' : 'Edit'}</dt>
      <dd>
        <ul className="fix-edits" aria-label="Edits">
          {listed.map((edit, index) => (
            <li key={index}>{editInWords(edit, pipeline)}</li>
          ))}
        </ul>
      </dd>
    </>
  );
}
