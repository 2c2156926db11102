import { create } from 'zustand';
import type { Problem } from '../../shared/base/problem';
import type { Progress } from '../../shared/base/work';
import type { Pipeline } from '../../shared/model/pipeline';
import type { Ticket } from '../../shared/protocol/host';
import type { Overview } from '../../shared/replay/overview';
import { useDocument } from './document';
import { host, onConnection, onHost } from './host';
import { newTicket } from './tickets';
import { FRESH_VIEW, useView } from './view';

/** A run that the host holds. */
export interface HeldRun {
  ticket: Ticket;
  pipeline: Pipeline;
  overview: Overview;
}

interface RunState {
  /** The last run that worked. It stays, dimmed, while the document is broken. */
  shown?: HeldRun;
  /** Why the document does not run, as the host found. `useChecked` has these and all the others. */
  refused: readonly Problem[];
  running?: Ticket;
  /** Only for a run that takes a while. */
  progress?: Progress;
  /** Whether the user stopped the document's run, so that `shown` is of an earlier version. */
  stopped: boolean;
}

export const useRun = create<RunState>(() => ({ refused: [], stopped: false }));

export function isStale({ refused, stopped }: RunState): boolean {
  return refused.length > 0 || stopped;
}

export const hasRun = (): boolean => useRun.getState().shown !== undefined;
export const hasCurrentRun = (): boolean => hasRun() && !isStale(useRun.getState());

/** The node that the timeline and the inspector show. */
export function useWatched(): string | undefined {
  const watched = useView((view) => view.watched);
  const overview = useRun((run) => run.shown?.overview);
  return watched !== undefined && overview?.nodes.includes(watched) ? watched : overview?.focus;
}

export function seek(frame: number): void {
  const lastFrame = useRun.getState().shown?.overview.lastFrame ?? 0;
  useView.setState({ frame: Math.max(0, Math.min(lastFrame, Math.round(frame))) });
}

export async function rerun(): Promise<void> {
  const { pipeline, path } = useDocument.getState();
  const ticket = newTicket();
  const isCurrent = (): boolean => useRun.getState().running === ticket;
  useRun.setState({ running: ticket, stopped: false });
  const outcome = await host.run(ticket, pipeline, path);
  const done = { running: undefined, progress: undefined };
  if (!isCurrent()) return;
  if (outcome.status === 'refused') return useRun.setState({ ...done, refused: outcome.problems });
  if (outcome.status === 'cancelled') return useRun.setState({ ...done, stopped: true });

  const before = useRun.getState().shown;
  const { frame, mark } = useView.getState();
  const place = before && (await host.query(before.ticket, 'placeOf', { frame, mark }));
  const [overview, cursor] = await Promise.all([
    host.query(ticket, 'overview', undefined),
    host.query(ticket, 'cursorFor', place),
  ]);
  if (!isCurrent() || !overview || !cursor) return;
  useRun.setState({ ...done, shown: { ticket, pipeline, overview }, refused: [] });
  useView.setState(cursor);
}

export function stopRun(): void {
  const { running } = useRun.getState();
  if (running !== undefined) void host.cancel(running);
}

/** Resolves once the document as it is now has run, or been refused. */
export function settled(): Promise<void> {
  return new Promise((resolve) => {
    if (useRun.getState().running === undefined) return resolve();
    const stop = useRun.subscribe(({ running }) => {
      if (running !== undefined) return;
      stop();
      resolve();
    });
  });
}

/** Moving a node changes no result. */
function runsAlike(a: Pipeline, b: Pipeline): boolean {
  const same = (x: object, y: object, ignored: string): boolean =>
    Object.keys({ ...x, ...y }).every(
      (name) => name === ignored || Reflect.get(x, name) === Reflect.get(y, name),
    );
  return (
    same(a, b, 'nodes') &&
    a.nodes.length === b.nodes.length &&
    a.nodes.every((node, index) => same(node, b.nodes[index]!, 'position'))
  );
}

/** From now on every edit reruns, and cancels the run before it. */
export function followDocument(): void {
  useDocument.subscribe((now, before) => {
    const opened = now.opening !== before.opening;
    if (opened) {
      useRun.setState({ shown: undefined, refused: [] });
      useView.setState(FRESH_VIEW);
    }
    if (opened || now.path !== before.path || !runsAlike(now.pipeline, before.pipeline)) void rerun();
  });
  onHost('progress', (ticket, progress) => {
    if (ticket === useRun.getState().running) useRun.setState({ progress });
  });
  onConnection((connected) => {
    if (connected && useDocument.getState().opening > 0) void rerun();
  });
}
