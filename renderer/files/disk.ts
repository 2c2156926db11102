import { create } from 'zustand';
import { isUnsaved, markSaved, markUnsaved, useDocument } from '../state/document';
import { host, onConnection } from '../state/host';
import { latestOnly } from '../state/query';
import { haveFilesChanged, rerun } from '../state/run';
import { whenNoDialog } from '../ui/Dialog';
import { tell } from '../ui/Toasts';
import { confirm } from './ask';
import { overwrite } from './gate';
import { fileName } from './paths';
import { succeeded } from './save-as';

/** What another program did to the open file, if the document does not show that. */
export const useDisk = create<{ fate?: 'Changed on disk' | 'Gone from disk' }>(() => ({}));

/** As an edit, since what the other program wrote may be the mistake. */
async function readAgain(path: string): Promise<void> {
  const opened = await host.open(path);
  if (useDocument.getState().path !== path) return;
  if (!succeeded(opened)) return markUnsaved();
  overwrite(`${fileName(path)} changed on disk, and was read again.`, () => opened.value.pipeline);
  markSaved(opened.value.pipeline, opened.value);
}

async function lookAtPipelineFile(): Promise<void> {
  await whenNoDialog();
  const { path, revision } = useDocument.getState();
  if (path === undefined || revision === undefined) return;
  const onDisk = await host.revisionOf(path);
  const now = useDocument.getState();
  if (now.path !== path || now.revision !== revision) return;
  if (onDisk === revision) return useDisk.setState({ fate: undefined });
  const known = useDisk.getState().fate === 'Changed on disk';
  useDisk.setState({ fate: onDisk === undefined ? 'Gone from disk' : 'Changed on disk' });
  if (onDisk !== undefined && !isUnsaved(now)) return readAgain(path);
  markUnsaved();
  if (onDisk === undefined) return;
  const text = 'Another window or program wrote this file. Reading it again replaces your unsaved changes.';
  if (!known && (await confirm(`${fileName(path)} changed on disk`, text, 'Read it again', 'Keep mine')))
    await readAgain(path);
}

async function lookAtEventFiles(): Promise<void> {
  if (!(await haveFilesChanged())) return;
  tell('An event file changed on disk, so the pipeline runs again.');
  void rerun();
}

/** Looks at the open file and its event files whenever the user comes back from another program. */
export function watchDisk(): void {
  const enqueue = latestOnly();
  addEventListener('focus', () => {
    enqueue(lookAtPipelineFile);
    void lookAtEventFiles();
  });
  onConnection((connected) => (connected ? enqueue(lookAtPipelineFile) : undefined));
  useDocument.subscribe((now, before) => {
    if (now.opening !== before.opening || (now.saved && now.saved !== before.saved))
      useDisk.setState({ fate: undefined });
  });
}
