import { create } from 'zustand';
import { isUnsaved, useDocument } from '../state/document';
import { host } from '../state/host';
import { isDialogOpen } from '../ui/Dialog';
import { tell } from '../ui/Toasts';
import { ask } from './ask';
import { reread } from './documents';
import { fileName } from './paths';

/** Whether another program wrote the open file, and the document does not show that. */
export const useDisk = create<{ changed: boolean }>(() => ({ changed: false }));

let looking = false;

async function look(): Promise<void> {
  const { path, saved } = useDocument.getState();
  if (path === undefined || isDialogOpen() || !(await host.changedOnDisk(path))) return;
  const now = useDocument.getState();
  if (now.path !== path || now.saved !== saved) return;
  const known = useDisk.getState().changed;
  useDisk.setState({ changed: true });
  if (!isUnsaved(now)) {
    if (await reread(path)) tell(`${fileName(path)} changed on disk, and was read again.`);
  } else if (!known) {
    const text = 'Another program wrote this file. Reading it again loses your unsaved changes.';
    if (await ask(`${fileName(path)} changed on disk`, text, ['Read it again'], 'Keep mine'))
      await reread(path);
  }
}

/** Looks at the open file whenever the user comes back from another program. */
export function watchDisk(): void {
  addEventListener('focus', () => {
    if (looking) return;
    looking = true;
    void look().finally(() => (looking = false));
  });
  useDocument.subscribe((now, before) => {
    if (now.opening !== before.opening || now.saved !== before.saved) useDisk.setState({ changed: false });
  });
}
