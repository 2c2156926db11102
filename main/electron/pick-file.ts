import { lstat } from 'node:fs/promises';
import { basename } from 'node:path';
import { dialog, type BrowserWindow, type FileFilter } from 'electron';
import type { FileRequest } from '../../shared/protocol/host';

/** The system's dialog. A file to save is one that the user has agreed to replace, if it exists. */
export async function pickFile(window: BrowserWindow, request: FileRequest): Promise<string | undefined> {
  const { mode, title, extensions, near } = request;
  const options = { title, ...(near && { defaultPath: near }) };
  const filters = filtersFor(extensions);
  // Elsewhere, a dialog that takes folders takes no files.
  const orFolder = request.orFolder && process.platform === 'darwin' ? (['openDirectory'] as const) : [];
  if (mode !== 'save') {
    const { filePaths } = await dialog.showOpenDialog(
      window,
      mode === 'open'
        ? { ...options, filters, properties: ['openFile', ...orFolder] }
        : { ...options, properties: ['openDirectory', 'createDirectory'] },
    );
    return filePaths[0];
  }

  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    ...options,
    filters,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled) return undefined;
  const fits = (extension: string): boolean => filePath.toLowerCase().endsWith(`.${extension.toLowerCase()}`);
  if (extensions.length === 0 || extensions.some(fits)) return filePath;
  // The system has asked about the name as typed, not about this one.
  const path = `${filePath}.${extensions[0]}`;
  return (await mayWrite(window, path)) ? path : pickFile(window, { ...request, near: path });
}

function filtersFor(extensions: string[]): FileFilter[] {
  // Native dialogs match the last extension only: "json", not "tidemark.json".
  const endings = [...new Set(extensions.map((extension) => extension.split('.').at(-1)!))];
  return [
    ...(endings.length > 0 ? [{ name: extensions.join(', '), extensions: endings }] : []),
    { name: 'All files', extensions: ['*'] },
  ];
}

async function mayWrite(window: BrowserWindow, path: string): Promise<boolean> {
  if (!(await lstat(path).catch(() => undefined))) return true;
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: `“${basename(path)}” already exists. Replace it?`,
    buttons: ['Cancel', 'Replace'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
