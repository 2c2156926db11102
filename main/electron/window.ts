import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BrowserWindow, clipboard, dialog, nativeTheme } from 'electron';
import { MINUTE } from '../../shared/base/duration';
import type { MenuCommand } from '../../shared/protocol/host';
import { Host, type Connection, type Shell } from '../host/host';
import { built } from '../host/places';
import type { Workspace } from '../host/workspace';
import { CHANNEL } from './channel';
import { reportFault } from './faults';
import { pickFile } from './pick-file';

export const SCHEME = 'tidemark';
const ADDRESS = `${SCHEME}://app/`;
/** Chromium's code for a load that a reload or a close cut short. */
const LOAD_ABORTED = -3;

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
  #lastDeath = -Infinity;

  constructor(
    private readonly workspace: Workspace,
    onClosed: () => void,
  ) {
    const page = this.#window.webContents;
    const shell: Shell = {
      name: 'desktop',
      pickFile: (request) => pickFile(this.#window, request),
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
    // The page objects, to a close, a quit or a reload, only while its work is in no file or draft.
    page.on('will-prevent-unload', (event) => {
      if (this.#mayLeave()) event.preventDefault();
    });
    page.on('render-process-gone', (_event, { reason }) => {
      this.#disconnect();
      void this.#revive(reason);
    });
    page.on('preload-error', (_event, _path, error) => reportFault(error));
    // Electron keeps a failure of `loadURL` from counting as unhandled.
    page.on('did-fail-load', (_event, code, description) => {
      if (code !== LOAD_ABORTED) reportFault(new Error(`The page did not load (${description}).`));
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

  /** It blocks, as Electron takes the answer when the event's listener returns. */
  #mayLeave(): boolean {
    const choice = dialog.showMessageBoxSync(this.#window, {
      type: 'warning',
      message: 'Your latest changes may be lost.',
      detail:
        'They are not yet saved or in the draft that Tidemark keeps, or a capture is still running. Stay to finish.',
      buttons: ['Stay', 'Leave Anyway'],
      defaultId: 0,
      cancelId: 0,
    });
    return choice === 1;
  }

  /** The new page takes up the draft. One that dies again at once is not reloaded for ever. */
  async #revive(reason: string): Promise<void> {
    const again = performance.now() - this.#lastDeath < MINUTE;
    this.#lastDeath = performance.now();
    // A reload from within the event has crashed Electron's main process.
    await nextTurn();
    if (again && !this.#window.isDestroyed()) {
      const { response } = await dialog.showMessageBox(this.#window, {
        type: 'error',
        message: `The window has stopped again (${reason}).`,
        detail: 'Unsaved work comes back from its draft, now or at the next start.',
        buttons: ['Reload', 'Close'],
        cancelId: 1,
      });
      if (response === 1) return this.#window.destroy();
    }
    if (!this.#window.isDestroyed()) this.#window.webContents.reload();
  }
}
