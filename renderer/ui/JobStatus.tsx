import type { ReactNode } from 'react';
import type { Problem } from '../../shared/base/problem';
import { problemInWords } from '../../shared/graph/problem-words';
import type { Progress } from '../../shared/base/work';
import { useDocument } from '../state/document';
import { Button } from './Button';
import { ProgressBar } from './ProgressBar';
import { Empty } from './Text';

/** Fills a view whose job has no result: its progress, its problem, or a way to start it again. */
export function JobStatus({
  job,
  retry,
}: {
  job: { progress?: Progress; problem?: Problem; cancel: () => void };
  retry: () => void;
}): ReactNode {
  const pipeline = useDocument((state) => state.pipeline);
  if (job.progress)
    return (
      <div className="empty">
        <ProgressBar progress={job.progress} onCancel={job.cancel} />
      </div>
    );
  return (
    <Empty action={<Button onClick={retry}>Run</Button>}>
      {job.problem ? problemInWords(job.problem, pipeline) : 'This reruns the pipeline on all its rows.'}
    </Empty>
  );
}
