import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Progress } from '../../shared/base/work';
import type { Outcome } from '../../shared/protocol/host';
import type { JobName, JobParams, JobResult } from '../../shared/protocol/jobs';
import { startJob } from '../state/query';
import { Dialog, openDialog } from './Dialog';
import { ProgressBar } from './ProgressBar';

/** Runs a job. Once it has taken long enough to report, a dialog shows its progress and can cancel it. */
export async function withProgress<Name extends JobName>(
  title: string,
  name: Name,
  params: JobParams<Name>,
): Promise<Outcome<JobResult<Name>>> {
  const useProgress = create<{ progress?: Progress }>(() => ({}));
  const Bar = (): ReactNode => (
    <ProgressBar progress={useProgress((state) => state.progress)!} onCancel={job.cancel} />
  );
  let close: (() => void) | undefined;
  const job = startJob(name, params, (progress) => {
    useProgress.setState({ progress });
    if (close) return;
    void openDialog((done) => {
      close = done;
      return (
        <Dialog title={title}>
          <Bar />
        </Dialog>
      );
    }).then(job.cancel);
  });
  return job.outcome.finally(() => close?.());
}
