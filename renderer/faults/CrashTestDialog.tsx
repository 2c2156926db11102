import { Check, TriangleExclamationPoint } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { CrashTestOptions } from '../../shared/insight/faults/crash-test';
import { describeTrial, describeUnharmed, harmsTo } from '../../shared/insight/faults/crash-test-words';
import { nameOf } from '../../shared/model/pipeline';
import { useDocument } from '../state/document';
import { useJob } from '../state/query';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { JobStatus } from '../ui/JobStatus';
import { replayHarm } from './crashing';

type Options = Omit<CrashTestOptions, 'pipeline'>;

export function showCrashTest(options: Options = {}): Promise<void> {
  const request = { ...options, pipeline: useDocument.getState().pipeline };
  return openDialog((close) => <CrashTestDialog request={request} close={close} />);
}

function CrashTestDialog({ request, close }: { request: CrashTestOptions; close: () => void }): ReactNode {
  const job = useJob('crashTest');
  const { start, result } = job;
  useEffect(() => start(request), [start, request]);
  return (
    <Dialog title="Crash everywhere" width={620}>
      {!result && <JobStatus job={job} retry={() => start(request)} />}
      {result && <p className="soft">{describeTrial(result)}</p>}
      {result &&
        Object.entries(result.sinks).map(([id, sink]) => {
          const harms = harmsTo(sink, result.tried);
          return (
            <div key={id} className="card stack">
              <h3 className="row tone-strong">
                {harms.length === 0 ? (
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
