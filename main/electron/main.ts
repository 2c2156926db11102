import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, Menu, protocol, session } from 'electron';
import { rendererPage } from '../host/pages';
import { built, homeFolder } from '../host/places';
import { Workspace } from '../host/workspace';
import { reportFault } from './faults';
import { menuTemplate } from './menu';
import { AppWindow, SCHEME } from './window';

// Electron would only log a failed promise, where no user looks.
process.on('unhandledRejection', reportFault);
process.on('uncaughtException', reportFault);

const tables = process.argv.flatMap((argument) => /^--table=(.+)/s.exec(argument)?.[1] ?? []);
const workspace = new Workspace(homeFolder(), fileArgument(), tables);
let window: AppWindow | undefined;

/** Unpackaged, the script comes before the user's arguments. */
function fileArgument(): string | undefined {
  const file = process.argv.slice(1).filter((argument) => !argument.startsWith('-'))[app.isPackaged ? 0 : 1];
  // A Linux desktop may pass a URL.
  return file && (file.startsWith('file:///') ? fileURLToPath(file) : resolve(file));
}

/** Brings the window to the front, opening one if there is none, with `file` in it. */
function show(file?: string): void {
  if (window) return window.show(file);
  workspace.current = file ?? workspace.current;
  if (app.isReady()) window = new AppWindow(workspace, () => (window = undefined));
}

async function buildMenu(): Promise<void> {
  const template = menuTemplate(await workspace.recentFiles(), {
    command: (command) => (window ? window.command(command) : show()),
    open: show,
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

function start(): Promise<void> {
  protocol.handle(SCHEME, async ({ url }) => {
    const { body, ...init } = await rendererPage(built.renderer, new URL(url).pathname);
    return new Response(body, init);
  });
  // Copying and pasting nodes is all that the page needs a permission for.
  const allowed = (permission: string): boolean => permission.startsWith('clipboard-');
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) =>
    answer(allowed(permission)),
  );
  session.defaultSession.setPermissionCheckHandler((_page, permission) => allowed(permission));
  workspace.onRecentFiles = () => void buildMenu();
  show();
  return buildMenu();
}

app.setName('Tidemark');
app.setPath('userData', join(workspace.home, 'electron'));

// The file goes along explicitly: Chromium reorders a second instance's arguments.
if (app.requestSingleInstanceLock({ file: workspace.current, ...(tables.length > 0 && { tables }) })) {
  // The page fetches its own font, to put it in an exported picture.
  const privileges = { standard: true, secure: true, supportFetchAPI: true };
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }]);
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const asked = (data ?? {}) as { file?: string; tables?: string[] };
    if (asked.file) workspace.tables.set(asked.file, asked.tables ?? []);
    show(asked.file);
  });
  // On macOS this may come before the app is ready.
  app.on('open-file', (event, file) => {
    event.preventDefault();
    show(file);
  });
  app.on('activate', () => show());
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    // The last edit's draft may still be on its way to the disk.
    event.preventDefault();
    void workspace.settled().then(() => app.exit());
  });
  // Awaiting this at the top level of an ES module would deadlock.
  void app.whenReady().then(start);
} else {
  app.quit();
}
