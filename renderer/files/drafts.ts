import type { Draft } from '../../shared/protocol/host';
import { currentDocument, isUnsaved, useDocument } from '../state/document';
import { host, onConnection } from '../state/host';
import { latestOnly } from '../state/query';
import { tell, tellProblem } from '../ui/Toasts';
import { finishTyping } from '../ui/typing';
import { ask } from './ask';
import { replaceDocument } from './gate';
import { succeeded } from './save-as';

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
    finishTyping();
    if (!kept && isUnsaved(useDocument.getState())) event.preventDefault();
  });
}

export function offerDrafts([draft]: readonly Draft[]): void {
  if (draft) tell(`Unsaved work on “${draft.name}” is waiting in the File menu.`);
}

export async function recoverDraft(draft: Draft): Promise<void> {
  const text = `This work${draft.path ? ` on ${draft.path}` : ''} was never saved.`;
  const answer = await ask(`Recover “${draft.name}”?`, text, ['Discard it', 'Recover']);
  if (answer === 'Discard it') return void succeeded(await host.discardDraft(draft.id));
  if (answer === undefined) return;
  await replaceDocument(async () => {
    const opened = await host.openDraft(draft.id);
    return succeeded(opened) ? opened.value : undefined;
  });
}
