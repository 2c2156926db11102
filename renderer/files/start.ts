import { documentName } from '../../shared/graph/document-name';
import { host, onHost } from '../state/host';
import { tell, tellProblem } from '../ui/Toasts';
import { setShell } from './choose-file';
import { watchDisk } from './disk';
import { keepDrafts, offerDrafts } from './drafts';
import { replaceDocument } from './gate';
import { openPath } from './opening';
import { followTitle } from './title';

/** Opens what the host found to open, and from then on looks after the document's file. */
export async function startFiles(): Promise<void> {
  const { shell, document, drafts, problem } = await host.start();
  setShell(shell);
  followTitle();
  keepDrafts();
  await replaceDocument(document);
  watchDisk();
  onHost('openRequested', (path) => void openPath(path));

  if (problem) tellProblem(problem);
  if (document.unsaved) tell(`Your unsaved work on “${documentName(document)}” is back.`);
  offerDrafts(drafts);
}
