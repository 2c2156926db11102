import { useCallback, useEffect, useRef, useState } from 'react';
import type { Problem } from '../../shared/base/problem';
import type { Progress } from '../../shared/base/work';
import type { Outcome, Ticket } from '../../shared/protocol/host';
import type { JobName, JobParams, JobResult } from '../../shared/protocol/jobs';
import type { QueryName, QueryParams, QueryResult } from '../../shared/protocol/queries';
import { useDocument } from './document';
import { host, onHost } from './host';
import { useRun } from './run';
import { newTicket } from './tickets';

/** Pass this for parameters while there is nothing to ask. */
export const SKIP = Symbol('skip');

/** Runs one task at a time, and of those that come meanwhile only the last, so that a drag never builds a queue. */
export function latestOnly(): (task: () => Promise<void>) => void {
  let [busy, next]: [boolean, (() => Promise<void>) | undefined] = [false, undefined];
  const run = (task: () => Promise<void>): void => {
    if (busy) return void (next = task);
    [busy, next] = [true, undefined];
    void task().finally(() => {
      busy = false;
      if (next) run(next);
    });
  };
  return run;
}

/** Asks the shown run once. */
export async function ask<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
): Promise<QueryResult<Name> | undefined> {
  const { shown } = useRun.getState();
  return shown && host.query(shown.ticket, name, params);
}

/**
 * The answer of the shown run, or of another held one. It asks again when either changes, and
 * keeps the last answer meanwhile so that nothing flickers.
 */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name> | typeof SKIP,
  of?: Ticket,
): QueryResult<Name> | undefined {
  const shown = useRun((run) => run.shown?.ticket);
  const ticket = params === SKIP ? undefined : (of ?? shown);
  const [answer, setAnswer] = useState<QueryResult<Name>>();
  const [enqueue] = useState(latestOnly);
  const signature = JSON.stringify([params]);
  useEffect(() => {
    enqueue(async () =>
      setAnswer(
        ticket === undefined ? undefined : await host.query(ticket, name, params as QueryParams<Name>),
      ),
    );
    // oxlint-disable-next-line react/exhaustive-deps -- the signature stands for the parameters
  }, [enqueue, ticket, name, signature]);
  return ticket === undefined ? undefined : answer;
}

/** Starts a job outside a component. */
export function startJob<Name extends JobName>(
  name: Name,
  params: JobParams<Name>,
  onProgress?: (progress: Progress) => void,
): { outcome: Promise<Outcome<JobResult<Name>>>; cancel: () => void } {
  const ticket = newTicket();
  const stop = onHost('progress', (of, progress) => (of === ticket ? onProgress?.(progress) : undefined));
  const outcome = host.job(ticket, name, params, useDocument.getState().path).finally(stop);
  return { outcome, cancel: () => void host.cancel(ticket) };
}

interface JobState<Name extends JobName> {
  /** Set while it runs. */
  progress?: Progress;
  result?: JobResult<Name>;
  problem?: Problem;
}

export interface Job<Name extends JobName> extends JobState<Name> {
  /** Cancels the one before, and forgets its result. */
  start: (params: JobParams<Name>) => void;
  cancel: () => void;
}

/** A long piece of work for a component. It is cancelled when the component goes. */
export function useJob<Name extends JobName>(name: Name): Job<Name> {
  const [state, setState] = useState<JobState<Name>>({});
  const current = useRef<{ cancel: () => void }>(undefined);
  const cancel = useCallback(() => {
    current.current?.cancel();
    current.current = undefined;
    setState({});
  }, []);
  const start = useCallback(
    (params: JobParams<Name>) => {
      current.current?.cancel();
      const update = (next: JobState<Name>): void => (current.current === job ? setState(next) : undefined);
      const job = startJob(name, params, (progress) => update({ progress }));
      current.current = job;
      setState({ progress: { doing: 'Starting', done: 0 } });
      void job.outcome.then((outcome) =>
        update({
          result: outcome.status === 'done' ? outcome.value : undefined,
          problem: outcome.status === 'refused' ? outcome.problems[0] : undefined,
        }),
      );
    },
    [name],
  );
  useEffect(() => cancel, [cancel]);
  return { ...state, start, cancel };
}
