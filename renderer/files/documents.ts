import { emptyPipeline } from '../../shared/model/pipeline';
import { CHANGED_ON_DISK, type OpenDocument } from '../../shared/protocol/host';
import { currentDocument, markSaved, setDocument, useDocument } from '../state/document';
import { host } from '../state/host';
import { ask } from './ask';
import { chooseFile } from './choose-file';
import { fileName, fileStem } from './paths';
import { succeeded } from './save-as';

export function documentName({ pipeline, path }: Omit<OpenDocument, 'unsaved'>): string {
  return pipeline.name || fileName(path ?? '').replace(/(\.tidemark)?\.json$/i, '') || 'Untitled';
}

/** Whether the open document may go: it holds no unsaved work, or the user has decided about that. */
export async function mayLeave(): Promise<boolean> {
  const document = currentDocument();
  if (!document.unsaved) return true;
  const title = `Save the changes to “${documentName(document)}”?`;
  const answer = await ask(title, 'They are lost if you don’t save them.', ["Don't save", 'Save']);
  return answer === 'Save' ? save() : answer !== undefined;
}

/** Puts `document` in the place of the open one. False if the user would rather keep that. */
export async function replaceDocument(document: OpenDocument): Promise<boolean> {
  if (!(await mayLeave())) return false;
  setDocument(document);
  return true;
}

export function newDocument(): Promise<boolean> {
  return replaceDocument({ pipeline: emptyPipeline(), unsaved: false });
}

/** A file that will not open leaves the document as it is, and the user is told why. */
export async function openPath(path: string): Promise<boolean> {
  // Reading the open file again makes the host forget that it changed, so there the question comes first.
  if (path === useDocument.getState().path) return (await mayLeave()) && reread(path);
  const opened = await host.open(path);
  return succeeded(opened) && replaceDocument(opened.value);
}

/** Opens a file without asking about unsaved work. */
export async function reread(path: string): Promise<boolean> {
  const opened = await host.open(path);
  if (!succeeded(opened)) return false;
  setDocument(opened.value);
  return true;
}

export async function chooseAndOpen(): Promise<void> {
  const path = await chooseFile({ mode: 'open', title: 'Open a pipeline', extensions: ['json'] });
  if (path !== undefined) await openPath(path);
}

async function saveTo(path: string, overwrite: boolean): Promise<boolean> {
  const document = currentDocument();
  const { opening } = useDocument.getState();
  const saved = await host.save(document, path, overwrite);
  if (saved.status === 'refused' && saved.problems[0]?.place === CHANGED_ON_DISK) {
    const text = 'Another program wrote this file after it was opened here. Overwriting it undoes that.';
    const answer = await ask(`${fileName(path)} changed on disk`, text, ['Overwrite', 'Save as…']);
    return answer === 'Overwrite' ? saveTo(path, true) : answer !== undefined && saveUnderNewName();
  }
  if (!succeeded(saved)) return false;
  if (useDocument.getState().opening === opening) markSaved(document.pipeline, saved.value);
  return true;
}

export function save(): Promise<boolean> {
  const { path } = useDocument.getState();
  return path === undefined ? saveUnderNewName() : saveTo(path, false);
}

export async function saveUnderNewName(): Promise<boolean> {
  const { pipeline, path } = useDocument.getState();
  const near = path ?? `${fileStem(pipeline.name)}.tidemark.json`;
  const extensions = ['tidemark.json', 'json'];
  const chosen = await chooseFile({ mode: 'save', title: 'Save the pipeline', extensions, near });
  return chosen !== undefined && saveTo(chosen, true);
}
