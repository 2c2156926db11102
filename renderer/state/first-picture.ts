// A run on the first rows of large files. It never becomes the shown run, so nothing can give its verdicts or export it.

import { create } from 'zustand';
import type { FirstRowsOptions, Ticket } from '../../shared/protocol/host';
import type { FirstPicture } from '../../shared/query/timeline/first-picture';
import type { Pipeline } from '../../shared/schema/pipeline';
import { useDocument } from './document';
import { host, type Arriving } from './host';
import { newTicket } from './tickets';
import { useView } from './view';

export interface ShownPicture extends FirstPicture {
  ticket: Ticket;
  /** The whole run that it stands in for, unless its file is still arriving. */
  before?: Ticket;
  /** Set once that has run. The picture stays until the timeline under it is drawn. */
  isOver: boolean;
  onDrawn: () => void;
}

/** In milliseconds. Either picture may have no room, and never be drawn. */
const [DRAWN_WITHIN, REPLACED_WITHIN] = [150, 4000];
/** How long a file that has arrived may take to start a run. */
const RUN_WITHIN = 1000;

export const useFirstPicture = create<{ shown?: ShownPicture }>(() => ({}));

/** Resolves once it is drawn, or there is none: the whole read would hold its queries up. */
export async function showFirstPicture(
  pipeline: Pipeline,
  options: FirstRowsOptions,
  before: Ticket | undefined,
  isWanted: () => boolean,
): Promise<ShownPicture | undefined> {
  const ticket = newTicket();
  const { watched, mode } = useView.getState();
  // Whatever goes wrong is for the whole run to tell.
  const picture = await host.firstPicture(ticket, pipeline, { ...options, watched }).catch(() => undefined);
  if (!picture || !isWanted()) return undefined;
  await new Promise<void>((onDrawn) => {
    useFirstPicture.setState({ shown: { ...picture, ticket, before, isOver: false, onDrawn } });
    setTimeout(onDrawn, mode === 'design' ? 0 : DRAWN_WITHIN);
  });
  const { shown } = useFirstPicture.getState();
  return shown?.ticket === ticket ? shown : undefined;
}

/** Takes away that picture if it is still there, or whichever is. */
export function forgetFirstPicture(only?: ShownPicture): void {
  useFirstPicture.setState(({ shown }) => (!only || shown === only ? { shown: undefined } : {}));
}

export function endFirstPicture(run: Ticket, hasRun: boolean): void {
  const { shown } = useFirstPicture.getState();
  if (!hasRun || shown?.before !== run) return forgetFirstPicture();
  const over = { ...shown, isOver: true };
  useFirstPicture.setState({ shown: over });
  setTimeout(() => forgetFirstPicture(over), REPLACED_WITHIN);
}

/** The timeline is drawn. */
export function giveWay(): void {
  if (useFirstPicture.getState().shown?.isOver) forgetFirstPicture();
}

/** Waits for a file, and meanwhile shows a pipeline that reads its head. */
export async function pictureWhile(
  { head, whole }: Arriving,
  pipeline: Pipeline,
  path: string | undefined,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const document = useDocument.getState().pipeline;
  const shown = await showFirstPicture(
    pipeline,
    { path, head },
    undefined,
    () => useDocument.getState().pipeline === document && !signal?.aborted,
  );
  const file = await whole();
  // Its run takes over, unless the file did not come or the table had it already.
  if (shown) setTimeout(() => forgetFirstPicture(shown), file === undefined ? 0 : RUN_WITHIN);
  return file;
}
