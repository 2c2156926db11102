import { randomUUID } from 'node:crypto';
import { BrowserWindow, clipboard, dialog, nativeTheme } from 'electron';
import type { FileRequest, MenuCommand } from '../../shared/protocol/host';
import { Host, type Connection, type Shell } from '../host/host';
import { built } from '../host/places';
import type { Workspace } from '../host/workspace';
import { CHANNEL } from './channel';

export const SCHEME = 'tidemark';
const ADDRESS = `${SCHEME}://app/`;

/** The sandboxed window, wired to its host. */
export class AppWindow {
  readonly #window = new BrowserWindow({
    title: 'Tidemark',
    width: 1600,
    height: 1000,
    minWidth: 960,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171C' : '#FFFFFF',
    // The spell checker would download its dictionaries.
    webPreferences: { preload: built.preload, sandbox: true, contextIsolation: true, spellcheck: false },
  });
  #connection: Connection | undefined;

  constructor(
    private readonly workspace: Workspace,
    onClosed: () => void,
  ) {
    const page = this.#window.webContents;
    const shell: Shell = {
      name: 'desktop',
      pickFile: (request) => this.#pickFile(request),
      copyText: async (text) => clipboard.writeText(text),
    };
    const host = new Host(workspace, shell, randomUUID());
    let receive: ((message: string) => void) | undefined;
    page.ipc.on(CHANNEL, ({ senderFrame }, message: string) => {
      if (senderFrame?.parent !== null || !senderFrame.url.startsWith(ADDRESS)) return;
      this.#connection ??= host.connect({
        post: (answer) => {
          if (!page.isDestroyed()) page.send(CHANNEL, answer);
        },
        listen: (listener) => (receive = listener),
      });
      receive?.(message);
    });

    // A reloaded page counts its tickets from the start again, so it gets a fresh connection.
    page.on('did-navigate', () => this.#disconnect());
    page.on('will-navigate', (event) => {
      if (event.url !== ADDRESS) event.preventDefault();
    });
    page.setWindowOpenHandler(() => ({ action: 'deny' }));
    // Closing loses nothing, as the draft comes back at the next start.
    page.on('will-prevent-unload', (event) => event.preventDefault());
    page.on('render-process-gone', (_event, { reason }) => {
      // A page that never got as far as its host would only crash again.
      if (reason !== 'clean-exit' && this.#connection) page.reload();
      this.#disconnect();
    });
    this.#window.on('closed', () => {
      this.#disconnect();
      onClosed();
    });
    void this.#window.loadURL(ADDRESS);
  }

  show(file: string | undefined): void {
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.focus();
    if (file === undefined) return;
    if (this.#connection) this.#connection.renderer.openRequested(file);
    else this.workspace.current = file;
  }

  command(command: MenuCommand): void {
    this.#connection?.renderer.command(command);
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  async #pickFile({ mode, title, extensions, near }: FileRequest): Promise<string | undefined> {
    // Native dialogs match the last extension only: "json", not "tidemark.json".
    const endings = [...new Set(extensions.map((extension) => extension.split('.').at(-1)!))];
    const filters = [
      ...(endings.length > 0 ? [{ name: extensions.join(', '), extensions: endings }] : []),
      { name: 'All files', extensions: ['*'] },
    ];
    const options = { title, filters, ...(near && { defaultPath: near }) };
    if (mode === 'open') {
      const { filePaths } = await dialog.showOpenDialog(this.#window, {
        ...options,
        properties: ['openFile'],
      });
      return filePaths[0];
    }
    const { canceled, filePath } = await dialog.showSaveDialog(this.#window, {
      ...options,
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    return canceled ? undefined : filePath;
  }
}
