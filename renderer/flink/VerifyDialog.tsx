import { useEffect, useState, type ReactNode } from 'react';
import type { Progress } from '../../shared/base/work';
import { describeVerdict, detailsOf, isAgreed, type Agreement } from '../../shared/export/verify/verdict';
import { problemInWords } from '../../shared/graph/problem-words';
import type { Outcome } from '../../shared/protocol/host';
import { hasScript } from '../sql/panel';
import { useDocument } from '../state/document';
import { refuseOnFault } from '../state/faults';
import { host, onHost } from '../state/host';
import { useRun } from '../state/run';
import { newTicket } from '../state/tickets';
import { useView } from '../state/view';
import { goTo } from '../transport/playback';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { ProgressBar } from '../ui/ProgressBar';
import { OutOfDate } from '../ui/Text';

export function showVerification(): Promise<void> {
  return openDialog((close) => <VerifyDialog close={close} />);
}

/** Only results that were compared, and all alike, look like a success. */
function toneOf(agreement: Agreement): string {
  if (isAgreed(agreement)) return agreement.results > 0 ? 'tone-on-time' : '';
  return agreement.doubt ? 'tone-late' : 'tone-dropped';
}

function VerifyDialog({ close }: { close: () => void }): ReactNode {
  const [progress, setProgress] = useState<Progress>({ doing: 'Replaying', done: 0 });
  const [outcome, setOutcome] = useState<Outcome<Agreement>>();
  useEffect(() => {
    const [ticket, { pipeline, path }] = [newTicket(), useDocument.getState()];
    const stop = onHost('progress', (of, now) => (of === ticket ? setProgress(now) : undefined));
    void host
      .verify(ticket, pipeline, path)
      .catch(refuseOnFault)
      .then((ended) => ended.status !== 'cancelled' && setOutcome(ended));
    return () => {
      stop();
      void host.cancel(ticket);
    };
  }, []);
  const [verified] = useState(useRun.getState().files);
  const outdated = useRun((run) => run.files !== verified);
  const agreement = outcome?.status === 'done' ? outcome.value : undefined;
  const { difference, failure } = agreement ?? {};
  const frame = difference?.frame ?? failure?.frame;
  const show = (): void => {
    close();
    if (difference) useView.setState({ watched: difference.sink, tab: 'output' });
    goTo(frame!);
  };
  return (
    <Dialog
      title="Verify on real Flink"
      width={560}
      footer={frame !== undefined && <Button onClick={show}>Go to that frame</Button>}
    >
      <p className="soft">
        {hasScript()
          ? 'Your script runs, with its connectors replaced,'
          : 'The exported job, in Java or else in SQL, runs'}{' '}
        on a local Flink cluster, fed on the simulated clock. Each result must come with the same values at
        the same instant.
      </p>
      {outdated && <OutOfDate>An event file has changed since this began.</OutOfDate>}
      {!outcome && <ProgressBar progress={progress} onCancel={close} />}
      {outcome?.status === 'refused' && (
        <p className="files-problem" role="alert">
          {problemInWords(outcome.problems[0]!, useDocument.getState().pipeline)}
        </p>
      )}
      {agreement && (
        <div className="stack" role="status" aria-label="Verdict">
          <p className={`why-title ${toneOf(agreement)}`}>{describeVerdict(agreement)}</p>
          {detailsOf(agreement).map((line) => (
            <p key={line} className={line === agreement.doubt ? undefined : 'files-problem'}>
              {line}
            </p>
          ))}
          {agreement.notes.map((note) => (
            <p key={note} className="faint small">
              {note}
            </p>
          ))}
        </div>
      )}
    </Dialog>
  );
}
