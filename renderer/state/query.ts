import { useEffect, useState } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { Problem } from '../../shared/base/problem';
import type { Progress } from '../../shared/base/work';
import type { Outcome, Ticket } from '../../shared/protocol/host';
import type { JobName, JobParams, JobResult } from '../../shared/protocol/jobs';
import type { QueryName, QueryParams, QueryResult } from '../../shared/protocol/queries';
import { useDocument } from './document';
import { refuseOnFault } from './faults';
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

interface Answer<Name extends QueryName> {
  answer?: QueryResult<Name>;
  /** The run that gave it. */
  from?: Ticket;
}

/**
 * The answer of the shown run, or of another held one. It asks again when either changes, and
 * keeps the last answer meanwhile so that nothing flickers, unless that was of another document.
 */
export function useAnswer<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name> | typeof SKIP,
  of?: Ticket,
): Answer<Name> {
  const shown = useRun((run) => run.shown?.ticket);
  const opening = useDocument((state) => state.opening);
  const ticket = params === SKIP ? undefined : (of ?? shown);
  const [last, setLast] = useState<{ answer?: QueryResult<Name>; ticket?: Ticket; opening?: number }>({});
  const [enqueue] = useState(latestOnly);
  const signature = JSON.stringify([params]);
  useEffect(() => {
    enqueue(async () => {
      const answer =
        ticket === undefined ? undefined : await host.query(ticket, name, params as QueryParams<Name>);
      setLast({ answer, ticket, opening });
    });
    // oxlint-disable-next-line react/exhaustive-deps -- the signature stands for the parameters
  }, [enqueue, ticket, opening, name, signature]);
  const applies = ticket !== undefined && last.opening === opening;
  return { answer: applies ? last.answer : undefined, from: last.ticket };
}

export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name> | typeof SKIP,
  of?: Ticket,
): QueryResult<Name> | undefined {
  return useAnswer(name, params, of).answer;
}

/** Starts a job outside a component. */
export function startJob<Name extends JobName>(
  name: Name,
  params: JobParams<Name>,
  onProgress?: (progress: Progress) => void,
): { outcome: Promise<Outcome<JobResult<Name>>>; cancel: () => void } {
  const ticket = newTicket();
  const stop = onHost('progress', (of, progress) => (of === ticket ? onProgress?.(progress) : undefined));
  const outcome = host
    .job(ticket, name, params, useDocument.getState().path)
    .catch(refuseOnFault)
    .finally(stop);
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

/** A long piece of work, of which one runs at a time. */
export function createJob<Name extends JobName>(name: Name): StoreApi<Job<Name>> {
  let current: { cancel: () => void } | undefined;
  return createStore<Job<Name>>((set) => {
    const show = ({ progress, result, problem }: JobState<Name>): void => set({ progress, result, problem });
    return {
      cancel() {
        current?.cancel();
        current = undefined;
        show({});
      },
      start(params) {
        current?.cancel();
        const update = (next: JobState<Name>): void => (current === job ? show(next) : undefined);
        const job = startJob(name, params, (progress) => update({ progress }));
        current = job;
        show({ progress: { doing: 'Starting', done: 0 } });
        void job.outcome.then((outcome) =>
          update({
            result: outcome.status === 'done' ? outcome.value : undefined,
            problem: outcome.status === 'refused' ? outcome.problems[0] : undefined,
          }),
        );
      },
    };
  });
}

/** A job for a component. It is cancelled when the component goes. */
export function useJob<Name extends JobName>(name: Name): Job<Name> {
  const [store] = useState(() => createJob(name));
  useEffect(() => store.getState().cancel, [store]);
  return useStore(store);
}
