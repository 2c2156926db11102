import { setDocument } from '../state/document';
import { host } from '../state/host';
import { setShell } from './choose-file';

export async function startFiles(): Promise<void> {
  const { shell, document } = await host.start();
  setShell(shell);
  setDocument(document);
}
