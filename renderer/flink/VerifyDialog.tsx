import { useEffect, useState, type ReactNode } from 'react';
import type { Progress } from '../../shared/base/work';
import { describeVerdict, type Agreement } from '../../shared/export/flink/verdict';
import { problemInWords } from '../../shared/graph/problem-words';
import type { Outcome } from '../../shared/protocol/host';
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

function VerifyDialog({ close }: { close: () => void }): ReactNode {
  const [progress, setProgress] = useState<Progress>({ doing: 'Exporting', done: 0 });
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
  const { difference } = agreement ?? {};
  const show = (): void => {
    close();
    useView.setState({ watched: difference!.sink, tab: 'output' });
    goTo(difference!.frame);
  };
  return (
    <Dialog
      title="Verify on real Flink"
      width={560}
      footer={difference && <Button onClick={show}>Go to that frame</Button>}
    >
      <p className="soft">
        The exported job runs on a local Flink cluster, fed on the simulated clock. Each write to a sink must
        come with the same values at the same instant.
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
          <p className={`why-title ${difference ? 'tone-dropped' : 'tone-on-time'}`}>
            {describeVerdict(agreement)}
          </p>
          {difference && <p className="files-problem">{difference.message}</p>}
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
