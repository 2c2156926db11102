// As much of the `electron` module as Tidemark uses. It records what it is asked, and proves no launch.

import { EventEmitter } from 'node:events';

export const seen = { windows: [], schemes: [], paths: {} };

let ready = false;
export const app = Object.assign(new EventEmitter(), {
  isPackaged: true,
  setName() {},
  setPath: (name, path) => (seen.paths[name] = path),
  requestSingleInstanceLock: () => !seen.alreadyRunning,
  isReady: () => ready,
  whenReady: () => new Promise((resolve) => app.once('ready', () => resolve((ready = true)))),
  quit: () => (seen.quit = true),
});

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    if (ready) throw new Error('Schemes must be registered before the app is ready.');
    seen.schemes.push(...schemes);
  },
  handle: (_scheme, handler) => (seen.fetch = (url) => handler(new Request(url))),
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
export const dialog = {
  showOpenDialog: async () => ({ canceled: true, filePaths: [] }),
  showSaveDialog: async (_window, options) => ({
    canceled: false,
    filePath: (seen.dialog = options).defaultPath,
  }),
};

export class BrowserWindow extends EventEmitter {
  ipcRenderer = new EventEmitter();
  webContents = Object.assign(new EventEmitter(), {
    ipc: new EventEmitter(),
    send: (channel, message) => this.ipcRenderer.emit(channel, {}, message),
    isDestroyed: () => false,
    setWindowOpenHandler: (handler) => (this.openWindow = handler),
  });

  constructor(options) {
    super();
    if (!ready) throw new Error('A window cannot be made before the app is ready.');
    this.options = options;
    seen.windows.push(this);
  }

  async loadURL(url) {
    this.url = url;
  }

  isMinimized = () => false;
  focus() {}
}
