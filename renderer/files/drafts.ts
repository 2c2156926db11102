import { create } from 'zustand';
import type { Draft } from '../../shared/protocol/host';
import { currentDocument, isUnsaved, setDocument, useDocument } from '../state/document';
import { host, onConnection } from '../state/host';
import { latestOnly } from '../state/query';
import { tell, tellProblem } from '../ui/Toasts';
import { ask } from './ask';
import { mayLeave } from './documents';
import { succeeded } from './save-as';

/** Unsaved work that earlier windows left behind. */
export const useDrafts = create<{ drafts: readonly Draft[] }>(() => ({ drafts: [] }));

/** From now on the host has a copy of all unsaved work, to bring back after a crash. */
export function keepDrafts(): void {
  const enqueue = latestOnly();
  let kept = true;
  let failing = false;
  const write = async (): Promise<void> => {
    const document = currentDocument();
    try {
      await host.keepDraft(document);
      kept = document.pipeline === useDocument.getState().pipeline;
      failing = false;
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      if (!failing) tellProblem({ message: `Unsaved work would not survive a crash just now. ${cause}` });
      failing = true;
    }
  };
  const keep = (): void => {
    kept = false;
    enqueue(write);
  };
  useDocument.subscribe(keep);
  onConnection((connected) => (connected ? keep() : undefined));
  // Leaving is safe once the draft is on the disk, so only then does the page let go without asking.
  addEventListener('beforeunload', (event) => {
    if (!kept && isUnsaved(useDocument.getState())) event.preventDefault();
  });
}

export function offerDrafts(drafts: readonly Draft[]): void {
  useDrafts.setState({ drafts });
  if (drafts[0]) tell(`Unsaved work on “${drafts[0].name}” is waiting in the File menu.`);
}

export async function recoverDraft(draft: Draft): Promise<void> {
  const text = `This work${draft.path ? ` on ${draft.path}` : ''} was never saved.`;
  const answer = await ask(`Recover “${draft.name}”?`, text, ['Discard it', 'Recover']);
  if (answer === undefined || (answer === 'Recover' && !(await mayLeave()))) return;
  useDrafts.setState(({ drafts }) => ({ drafts: drafts.filter((other) => other !== draft) }));
  if (answer === 'Discard it') return host.discardDraft(draft.id);
  const opened = await host.openDraft(draft.id);
  if (succeeded(opened)) setDocument(opened.value);
}
