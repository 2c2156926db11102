import { Check, TriangleExclamationPoint } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { count } from '../../shared/base/words';
import type { CrashTestOptions } from '../../shared/insight/faults/crash-test';
import {
  describeTrial,
  describeUnharmed,
  harmsTo,
  isExposed,
} from '../../shared/insight/faults/crash-test-words';
import { nameOf } from '../../shared/schema/pipeline';
import { useDocument } from '../state/document';
import { useJob } from '../state/query';
import { useRun } from '../state/run';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { JobStatus } from '../ui/JobStatus';
import { crashOptions } from './crash-options';
import { replayHarm } from './crashing';

export async function showCrashTest(): Promise<void> {
  const options = crashOptions();
  if (!options) return;
  const request = { ...options, pipeline: useDocument.getState().pipeline };
  await openDialog((close) => <CrashTestDialog request={request} close={close} />);
}

function CrashTestDialog({ request, close }: { request: CrashTestOptions; close: () => void }): ReactNode {
  const job = useJob('crashTest');
  const { start, result } = job;
  const files = useRun((run) => run.files);
  useEffect(() => start(request), [start, request, files]);
  return (
    <Dialog title="Crash everywhere" width={620}>
      {!result && <JobStatus job={job} retry={() => start(request)} />}
      {result && (
        <p className="soft">
          {describeTrial(result)}
          {request.parallelism && ` Each restarts with ${count(request.parallelism, 'subtask')}.`}
        </p>
      )}
      {result &&
        Object.entries(result.sinks).map(([id, sink]) => {
          const harms = harmsTo(sink, result.tried);
          return (
            <div key={id} className="card stack">
              <h3 className="row tone-strong">
                {harms.length === 0 && !isExposed(sink) ? (
                  <Check aria-hidden className="tone-on-time" />
                ) : (
                  <TriangleExclamationPoint aria-hidden className="tone-dropped" />
                )}
                {nameOf(request.pipeline.nodes.find((node) => node.id === id)!)}
              </h3>
              {harms.length === 0 && <p>{describeUnharmed(sink)}</p>}
              {harms.map(({ headline, message, fault, frame }) => (
                <div key={headline} className="row">
                  <p className="grow">
                    <span className="tone-dropped">{headline}.</span> {message}
                  </p>
                  <Button
                    onClick={() => {
                      close();
                      void replayHarm(id, fault, frame);
                    }}
                  >
                    Open this frame
                  </Button>
                </div>
              ))}
            </div>
          );
        })}
    </Dialog>
  );
}
