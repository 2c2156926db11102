import { documentName } from '../../shared/graph/document-name';
import { serialisePipeline } from '../../shared/graph/file';
import { withFiles } from '../../shared/graph/source-files';
import { CHANGED_ON_DISK } from '../../shared/protocol/host';
import type { Pipeline } from '../../shared/schema/pipeline';
import { hasSecrets } from '../../shared/sql';
import { currentDocument, everyVersion, markSaved, useDocument } from '../state/document';
import { host, useConnection } from '../state/host';
import { tell } from '../ui/Toasts';
import { finishTyping } from '../ui/typing';
import { ask } from './ask';
import { chooseFile } from './choose-file';
import { fileName, fileStem, folderOf, isAbsolute } from './paths';
import { relocation } from './relocation';
import { succeeded } from './save-as';

const suggestedPath = (): string =>
  useDocument.getState().path ?? `${fileStem(documentName(currentDocument()))}.tidemark.json`;

function tellOfSecrets({ script = '', formerScript = '' }: Pipeline): void {
  if (hasSecrets(formerScript))
    tell('Options of the detached SQL that may be secret are masked in the saved file.');
  if (hasSecrets(script))
    tell('Options that may be secret are masked in the saved file. Save SQL as… keeps them.');
}

/** The one way to save that needs no host: the browser's own. */
export function downloadCopy(): void {
  finishTyping();
  const { pipeline, path = '' } = useDocument.getState();
  // The copy lands in a folder that the page does not know.
  const text = serialisePipeline(
    withFiles(pipeline, (file) => (isAbsolute(file) ? file : folderOf(path) + file)),
  );
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: fileName(suggestedPath()) }).click();
  tellOfSecrets(pipeline);
}

async function offerDownload(): Promise<false> {
  const text = 'Start it again and save then, or let the browser download a copy now.';
  if (await ask('Tidemark has stopped, so it cannot save', text, ['Download a copy'])) downloadCopy();
  return false;
}

async function saveTo(path: string, overwrite: boolean): Promise<boolean> {
  const { opening } = useDocument.getState();
  const moved = await relocation(everyVersion(), useDocument.getState().path, path);
  const document = currentDocument();
  if (useDocument.getState().opening !== opening) return false;
  const saved = await host.save(document, path, overwrite);
  if (saved.status === 'refused' && saved.problems[0]?.place === CHANGED_ON_DISK) {
    const text =
      'Another window or program wrote this file after it was opened here. Overwriting it undoes that.';
    const answer = await ask(`${fileName(path)} changed on disk`, text, ['Overwrite', 'Save as…']);
    return answer === 'Overwrite' ? saveTo(path, true) : answer !== undefined && saveElsewhere();
  }
  if (!succeeded(saved)) return false;
  if (useDocument.getState().opening === opening) markSaved(document.pipeline, saved.value, moved);
  tellOfSecrets(document.pipeline);
  return true;
}

async function saveElsewhere(): Promise<boolean> {
  const extensions = ['tidemark.json', 'json'];
  const path = await chooseFile({
    mode: 'save',
    title: 'Save the pipeline',
    extensions,
    near: suggestedPath(),
  });
  return path !== undefined && saveTo(path, true);
}

let latest: Promise<unknown> = Promise.resolve();

/** Each save waits for the one before it, or it would take that one's text for another program's. */
function inTurn(act: () => Promise<boolean>): Promise<boolean> {
  finishTyping();
  if (!useConnection.getState().connected) return offerDownload();
  return (latest = latest.then(act, act));
}

export function save(): Promise<boolean> {
  return inTurn(() => {
    const { path } = useDocument.getState();
    return path === undefined ? saveElsewhere() : saveTo(path, false);
  });
}

export function saveUnderNewName(): Promise<boolean> {
  return inTurn(saveElsewhere);
}
