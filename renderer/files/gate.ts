// Whatever replaces the document, or a part of it that the user made, comes through here.
// It either asks first, or is one Undo away and says so.

import { documentName } from '../../shared/graph/document-name';
import type { OpenDocument } from '../../shared/protocol/host';
// oxlint-disable-next-line no-restricted-imports -- this is the gate
import { currentDocument, edit, setDocument, undo, useDocument, type Change } from '../state/document';
import { host, useConnection } from '../state/host';
import { until } from '../state/until';
import { useUploads } from '../state/uploads';
import { tell } from '../ui/Toasts';
import { finishTyping } from '../ui/typing';
import { ask } from './ask';
import { fileName } from './paths';
import { save } from './saving';

async function hasFileChanged(): Promise<boolean> {
  const { path, revision } = useDocument.getState();
  return (
    path !== undefined && useConnection.getState().connected && (await host.revisionOf(path)) !== revision
  );
}

/** Whether the open document may go: it holds no unsaved work, or the user has decided about that. */
async function mayLeave(): Promise<boolean> {
  finishTyping();
  const isLastCopy = !currentDocument().unsaved && (await hasFileChanged());
  const document = currentDocument();
  if (!document.unsaved && !isLastCopy) return true;
  const file = document.path === undefined ? '' : fileName(document.path);
  const title = `Save the changes to “${documentName(document)}”?`;
  const text = isLastCopy
    ? `${file} has changed or is gone, so this version is lost if you don’t save it.`
    : `They are lost if you don’t save them${file && ` to ${file}`}.`;
  const answer = await ask(title, text, ["Don't save", 'Save']);
  // The user may edit on while a save is under way.
  return answer === 'Save' ? (await save()) && mayLeave() : answer !== undefined;
}

/**
 * Puts another document in the place of the open one. False if the user would rather keep that, or if
 * `next` gives none. `next` is called only once they have agreed, as their answer may write its file.
 */
export async function replaceDocument(
  next: OpenDocument | (() => Promise<OpenDocument | undefined>),
): Promise<boolean> {
  if (!(await mayLeave())) return false;
  const agreed = useDocument.getState().pipeline;
  const document = typeof next === 'function' ? await next() : next;
  if (!document || (useDocument.getState().pipeline !== agreed && !(await mayLeave()))) return false;
  const { keptIn } = useDocument.getState();
  if (keptIn && !currentDocument().unsaved) tell(`Your work is kept in ${keptIn}.`);
  setDocument(document);
  return true;
}

/** Makes an edit that replaces something of the user's. `words` say what it did. */
export function overwrite(words: string, change: Change): void {
  const before = useDocument.getState().pipeline;
  edit(change);
  if (useDocument.getState().pipeline !== before) offerUndo(words);
}

/** Says what the latest edit did, for as long as it is the one that Undo takes back. */
export function offerUndo(words: string): void {
  const dismiss = tell(words, { title: 'Undo', label: 'Undo this', run: undo });
  const { pipeline, opening } = useDocument.getState();
  void until(useDocument, (now) => now.pipeline !== pipeline || now.opening !== opening).then(dismiss);
  const { uploads } = useUploads.getState();
  void until(useUploads, (now) => now.uploads.some((each) => !uploads.includes(each))).then(dismiss);
}
