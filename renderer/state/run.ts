import { create } from 'zustand';
import type { Problem } from '../../shared/base/problem';
import type { Progress } from '../../shared/base/work';
import type { Pipeline } from '../../shared/schema/pipeline';
import { filesOf } from '../../shared/graph/source-files';
import type { Outcome, Ticket } from '../../shared/protocol/host';
import type { Cursor } from '../../shared/query/replay/cursor';
import type { Overview } from '../../shared/query/replay/overview';
import { useDocument } from './document';
import { refuseOnFault } from './faults';
import { endFirstPicture, forgetFirstPicture, showFirstPicture, useFirstPicture } from './first-picture';
import { host, onConnection, onHost } from './host';
import { placeIn, restoreCursor } from './kept-cursor';
import { newTicket } from './tickets';
import { until } from './until';
import { useUploads } from './uploads';
import { endVisit, FRESH_VIEW, useView } from './view';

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
  /** Whether the document's run has taken long enough for `shown` to mislead. */
  slow: boolean;
  /** Whether the user stopped the document's run, so that `shown` is of an earlier version. */
  stopped: boolean;
  /** Whether a table waits for a dropped file, so that `shown` is of the rows that it had before. */
  awaitsFile?: boolean;
  /** The version of the event files when the latest run began. */
  files?: string;
}

/** A rerun that is quicker than this replaces the run before it with no sign, so that typing does not flicker. */
export const SLOW_MS = 400;

const STARTING: Progress = { doing: 'Reading', done: 0 };

export const useRun = create<RunState>(() => ({ refused: [], slow: false, stopped: false }));

/** Whether `shown` is not of the document as it is now, and will not be in a moment. */
export function isStale({ refused, slow, stopped, awaitsFile = false }: RunState): boolean {
  return refused.length > 0 || slow || stopped || awaitsFile;
}

/** Whether `shown` is of the document as it is now. What edits the document from a run needs this. */
export function isCurrent(run: RunState): boolean {
  return run.shown !== undefined && run.running === undefined && !isStale(run);
}

export const hasRun = (): boolean => useRun.getState().shown !== undefined;
/** For a command that only reads the run, and must not be lost to a quick rerun. */
export const hasFreshRun = (): boolean => hasRun() && !isStale(useRun.getState());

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
  const ticket = newTicket();
  const isLatest = (): boolean => useRun.getState().running === ticket;
  const done = { running: undefined, progress: undefined, slow: false };
  useRun.setState({ running: ticket });
  // Also when a later run has taken over, or steady typing would keep an old run looking current.
  const { shown } = useRun.getState();
  const first = useFirstPicture.getState().shown;
  setTimeout(() => {
    // It is of an earlier version.
    if (first) forgetFirstPicture(first);
    useRun.setState((now) => (now.running !== undefined && now.shown === shown ? { slow: true } : now));
  }, SLOW_MS);

  const outcome = await runDocument(ticket).catch(refuseOnFault);
  if (!isLatest()) return;
  endFirstPicture(ticket, outcome.status === 'done');
  if (outcome.status === 'refused') useRun.setState({ ...done, refused: outcome.problems, stopped: false });
  else if (outcome.status === 'cancelled') useRun.setState({ ...done, refused: [], stopped: true });
  else {
    useRun.setState({ ...done, shown: outcome.value.run, refused: [], stopped: false });
    restoreCursor(outcome.value.cursor);
  }
}

/** The run that the user last stopped, which the host may not have been asked for yet. */
let lastStopped: Ticket | undefined;

const filedTables = ({ nodes }: Pipeline): number =>
  nodes.filter(({ table, file }) => table !== undefined && file !== undefined).length;

async function runDocument(ticket: Ticket): Promise<Outcome<{ run: HeldRun; cursor: Cursor }>> {
  const { pipeline, path } = useDocument.getState();
  const last = useRun.getState().shown;
  const shown = last?.ticket;
  const isLatest = (): boolean => useRun.getState().running === ticket;
  const runWhole = async (): Promise<Outcome<void>> => {
    if (filesOf(pipeline).length > 0) await showFirstPicture(pipeline, { path }, ticket, isLatest);
    return isLatest() && lastStopped !== ticket
      ? host.run(ticket, pipeline, path, shown)
      : { status: 'cancelled' };
  };
  const [files, outcome] = await Promise.all([host.versionOfFiles(filesOf(pipeline), path), runWhole()]);
  if (!isLatest()) return { status: 'cancelled' };
  useRun.setState({ files });
  if (outcome.status !== 'done') return outcome;
  // A time among a table's made-up rows is no place in its dump.
  const place = await placeIn(
    last && filedTables(last.pipeline) === filedTables(pipeline) ? shown : undefined,
  );
  const [overview, cursor] = await Promise.all([
    host.query(ticket, 'overview', undefined),
    host.query(ticket, 'cursorFor', place),
  ]);
  if (!overview || !cursor) return { status: 'cancelled' };
  return { status: 'done', value: { run: { ticket, pipeline, overview }, cursor } };
}

/** Whether an event file is no longer as the latest run found it. */
export async function haveFilesChanged(): Promise<boolean> {
  const { pipeline, path } = useDocument.getState();
  const version = await host.versionOfFiles(filesOf(pipeline), path);
  const { running, files } = useRun.getState();
  return running === undefined && useDocument.getState().pipeline === pipeline && version !== files;
}

export function stopRun(): void {
  const { running } = useRun.getState();
  lastStopped = running;
  if (running !== undefined) void host.cancel(running);
}

/** Resolves once the document as it is now has run, or been refused. */
export function settled(): Promise<void> {
  return until(useRun, ({ running }) => running === undefined);
}

/** Moving a node changes no result. */
export function runsAlike(a: Pipeline, b: Pipeline): boolean {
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
      useRun.setState({ shown: undefined, refused: [], slow: false, stopped: false });
      useView.setState(FRESH_VIEW);
      forgetFirstPicture();
    }
    if (!opened && now.path === before.path && runsAlike(now.pipeline, before.pipeline)) return;
    endVisit();
    void rerun();
  });
  // Beside the first rows of another file, the run before is out of date at once.
  useFirstPicture.subscribe(({ shown }) => {
    const { running, progress = STARTING } = useRun.getState();
    const isPartial = shown?.isOver === false;
    if (running === undefined) useRun.setState({ slow: isPartial });
    else if (isPartial) useRun.setState({ slow: true, progress });
  });
  useUploads.subscribe(({ awaited }, before) => {
    if (awaited.size > 0) return useRun.setState({ awaitsFile: true });
    if (before.awaited.size === 0) return;
    // Even if the file did not come: findings that were withdrawn return only with a run.
    if (useRun.getState().running === undefined) void rerun();
    useRun.setState({ awaitsFile: false, slow: true });
  });
  onHost('progress', (ticket, progress) => {
    if (ticket === useRun.getState().running) useRun.setState({ progress });
  });
  onHost('runsLost', (message) => useRun.setState({ refused: [{ message }] }));
  onConnection((connected) => {
    // The runs went with the host. This one waits for it to come back, and so marks them as out of date.
    if (!connected && useDocument.getState().opening > 0) void rerun();
  });
}
