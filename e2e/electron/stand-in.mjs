// As much of the `electron` module as Tidemark uses. It records what it is asked, keeps the
// rules of Electron's that Tidemark depends on, and proves no launch.

import { EventEmitter } from 'node:events';
import { statSync } from 'node:fs';

export const seen = { windows: [], schemes: [], paths: {}, messages: [], errors: [] };

/** What the user will do: the buttons to press, and the paths to choose. Past the last, they cancel. */
export const user = { buttons: [], paths: [] };

let ready = false;
export const app = Object.assign(new EventEmitter(), {
  isPackaged: true,
  setName() {},
  setPath: (name, path) => (seen.paths[name] = path),
  requestSingleInstanceLock: () => !seen.alreadyRunning,
  isReady: () => ready,
  whenReady: () => new Promise((resolve) => app.once('ready', () => resolve((ready = true)))),
  // A window that does not close calls the quit off.
  quit: () => (seen.quit = seen.windows.every((window) => window.close())),
});

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    if (ready) throw new Error('Schemes must be registered before the app is ready.');
    seen.schemes.push(...schemes);
  },
  handle(scheme, handler) {
    seen.load = (url) => handler(new Request(url));
    seen.fetch = async (url) => {
      const { privileges } = seen.schemes.find((other) => other.scheme === scheme);
      if (!privileges.supportFetchAPI) throw new TypeError(`URL scheme "${scheme}" is not supported.`);
      return seen.load(url);
    };
  },
};

export const session = {
  defaultSession: {
    setPermissionRequestHandler: (handler) => (seen.requestPermission = handler),
    setPermissionCheckHandler() {},
  },
};

export const Menu = {
  buildFromTemplate: (template) => template,
  setApplicationMenu: (menu) => (seen.menu = menu),
};
export const clipboard = { writeText: (text) => void (seen.clipboard = text) };
export const nativeTheme = { shouldUseDarkColors: false };

function press(_window, { message, buttons, cancelId }) {
  seen.messages.push(message);
  const button = user.buttons.shift();
  if (button && !buttons.includes(button)) throw new Error('There is no such button.');
  return button ? buttons.indexOf(button) : cancelId;
}

export const dialog = {
  async showOpenDialog(_window, options) {
    seen.dialog = options;
    const path = user.paths.shift();
    const choosable =
      path && options.properties.includes(statSync(path).isFile() ? 'openFile' : 'openDirectory');
    return { canceled: !choosable, filePaths: choosable ? [path] : [] };
  },
  // The name comes back as it was typed. A folder is entered, never chosen.
  async showSaveDialog(_window, options) {
    seen.dialog = options;
    const typed = user.paths.shift() ?? '';
    const filePath = statSync(typed, { throwIfNoEntry: false })?.isDirectory() ? '' : typed;
    return { canceled: filePath === '', filePath };
  },
  showMessageBoxSync: press,
  showMessageBox: async (window, options) => ({ response: press(window, options) }),
  showErrorBox: (_title, content) => void seen.errors.push(content),
};

export class BrowserWindow extends EventEmitter {
  /** Whether the page's `beforeunload` objects. */
  objects = false;
  loads = 0;
  #dying = false;
  #destroyed = false;
  ipcRenderer = new EventEmitter();
  webContents = Object.assign(new EventEmitter(), {
    ipc: new EventEmitter(),
    send: (channel, message) => this.ipcRenderer.emit(channel, {}, message),
    isDestroyed: () => this.#destroyed,
    setWindowOpenHandler: (handler) => (this.openWindow = handler),
    reload: () => {
      if (this.#destroyed) throw new Error('Object has been destroyed');
      if (this.#dying) throw new Error('A reload within "render-process-gone" can crash the main process.');
      if (this.#unloads()) void this.loadURL(this.url);
    },
  });

  constructor(options) {
    super();
    if (!ready) throw new Error('A window cannot be made before the app is ready.');
    this.options = options;
    seen.windows.push(this);
  }

  async loadURL(url) {
    this.url = url;
    this.loads++;
    this.ipcRenderer.removeAllListeners();
    this.webContents.emit('did-navigate');
  }

  /** The page's objection stands, unless it is overridden before the listeners return. */
  #unloads() {
    const event = new Event('will-prevent-unload', { cancelable: true });
    if (this.objects) this.webContents.emit(event.type, event);
    return !this.objects || event.defaultPrevented;
  }

  close() {
    if (this.#unloads()) this.destroy();
    return this.#destroyed;
  }

  destroy() {
    if (this.#destroyed) return;
    this.#destroyed = true;
    this.emit('closed');
  }

  /** Not Electron's: ends the page's process. */
  killPage(reason) {
    [this.objects, this.#dying] = [false, true];
    this.webContents.emit('render-process-gone', {}, { reason });
    this.#dying = false;
  }

  isDestroyed = () => this.#destroyed;
  isMinimized = () => false;
  focus() {}
}
