import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { createBirpc } from 'birpc';
import { expect, onTestFinished, test, vi } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { dist } from '../../scripts/built.mjs';
import { codec } from '../../shared/protocol/codec';

/** The build, laid out as in a packaged app, beside the stand-in. */
function install() {
  const files = scratch();
  // Under node_modules, the test runner leaves modules to Node.
  const inApp = (path) => files.path(`node_modules/${path}`);
  cpSync(dist, inApp('app.asar/dist'), { recursive: true });
  cpSync(`${dist}/main`, inApp('app.asar.unpacked/dist/main'), { recursive: true });
  files.write('node_modules/app.asar/dist/main/worker.js', 'throw new Error("Loaded from the archive");');
  files.write('node_modules/electron/package.json', { main: 'index.mjs' });
  cpSync(new URL('stand-in.mjs', import.meta.url), inApp('electron/index.mjs'));
  return { files, inApp };
}

/** Loads the built main process. */
async function load({ file = '', alreadyRunning = false, spell = (path) => path } = {}) {
  const { files, inApp } = install();
  // The app's own handlers would hide this process's faults from the test runner.
  const on = vi.spyOn(process, 'on').mockReturnThis();
  const electron = await import(inApp('electron/index.mjs'));
  electron.seen.alreadyRunning = alreadyRunning;

  vi.stubEnv('TIDEMARK_HOME', files.path('home'));
  const { argv } = process;
  process.argv = ['tidemark', '--some-flag', ...(file ? [spell(files.write(file, countByCard()))] : [])];
  await import(inApp('app.asar/dist/main/app.js')).finally(() => (process.argv = argv));
  on.mockRestore();
  return { ...electron, files };
}

/** Lets the app become ready, and loads its window's page. */
async function launch({ app, seen }) {
  app.emit('ready');
  await vi.waitUntil(() => seen.menu, 20_000);
  const [window] = seen.windows;
  onTestFinished(() => window.destroy());
  return loadPage(window);
}

/** Runs the built preload, where only `electron` can be required. */
function loadPage(window) {
  const page = { senderFrame: { url: window.url, parent: null } };
  window.ipcRenderer.send = (channel, message) => window.webContents.ipc.emit(channel, page, message);
  const electron = {
    ipcRenderer: window.ipcRenderer,
    contextBridge: { exposeInMainWorld: (name, api) => (page[name] = api) },
    webUtils: { getPathForFile: (file) => `/dropped/${file.name}` },
  };
  runInNewContext(readFileSync(window.options.webPreferences.preload, 'utf8'), {
    require: (name) => ({ electron })[name],
  });
  const heard = { command: vi.fn(), openRequested: vi.fn(), progress() {} };
  const host = createBirpc(heard, { ...codec, post: page.tidemark.post, on: page.tidemark.listen });
  return { window, page, host, heard };
}

test('opens the file of its arguments, and runs it in the unpacked worker', async () => {
  const electron = await load({ file: 'job.json' });
  const { host, page } = await launch(electron);
  const { shell, document } = await host.start();
  expect([shell, document.path]).toEqual(['desktop', electron.files.path('job.json')]);
  expect(await host.run(1, document.pipeline)).toEqual({ status: 'done' });
  expect(page.tidemark.pathOf({ name: 'a.csv' })).toBe('/dropped/a.csv');
});

test('serves its page from its own scheme, sandboxed and under the content policy', async () => {
  const electron = await load();
  const { seen } = electron;
  const { window } = await launch(electron);
  expect(seen).toMatchObject({ schemes: [{ scheme: 'tidemark', privileges: { standard: true } }] });
  expect(window.options.webPreferences).toMatchObject({ sandbox: true, contextIsolation: true });
  const response = await seen.load(window.url);
  expect(response.headers.get('Content-Security-Policy')).toContain("default-src 'none'");
  expect(await response.text()).toContain('<script');
  expect((await seen.load(`${window.url}..%2Fmain%2Fapp.js`)).status).toBe(404);
});

test('denies navigation, windows, permissions and messages from other frames', async () => {
  const electron = await load();
  const { window, page, host } = await launch(electron);
  const navigation = { url: 'https://site.example/', preventDefault: vi.fn() };
  window.webContents.emit('will-navigate', navigation);
  expect(navigation.preventDefault).toHaveBeenCalled();
  expect(window.openWindow()).toEqual({ action: 'deny' });
  expect(await new Promise((answer) => electron.seen.requestPermission({}, 'media', answer))).toBe(false);

  const own = page.senderFrame;
  for (page.senderFrame of [null, { url: 'https://site.example/', parent: null }, { ...own, parent: own }]) {
    await host.writeSetting.asEvent('heard', true);
  }
  page.senderFrame = own;
  expect(await host.readSetting('heard')).toBeUndefined();
});

test('menus, dialogs and the clipboard are native', async () => {
  const electron = await load({ file: 'job.json' });
  const { seen, files } = electron;
  const { host, heard } = await launch(electron);
  const items = () => seen.menu.flatMap((menu) => menu.submenu ?? []);
  const item = (label) => items().find((other) => other.label === label);
  await host.start();
  await vi.waitUntil(() => item('Open Recent').enabled, 20_000);
  item('Undo').click();
  item('Open Recent').submenu[0].click();
  await host.copyText('flowchart LR');
  expect(heard.command.mock.calls).toEqual([['undo']]);
  expect(heard.openRequested.mock.calls).toEqual([[files.path('job.json')]]);
  expect(items().map(({ role }) => role)).toEqual(expect.arrayContaining(['cut', 'copy', 'paste']));
  expect(seen.clipboard).toBe('flowchart LR');

  const request = { title: 'Save', extensions: ['tidemark.json'], near: '/jobs/a.tidemark.json' };
  expect(await host.pickFile({ ...request, mode: 'save' })).toBeUndefined();
  expect([seen.dialog.defaultPath, seen.dialog.filters[0].extensions]).toEqual([request.near, ['json']]);
  expect(await host.pickFile({ ...request, mode: 'open' })).toBeUndefined();
});

test('takes a file from the system before it is ready, and from a second launch', async () => {
  const electron = await load();
  const path = electron.files.write('early.json', countByCard());
  electron.app.emit('open-file', { preventDefault() {} }, path);
  const { host, heard } = await launch(electron);
  expect((await host.start()).document.path).toBe(path);
  electron.app.emit('second-instance', {}, [], '/', { file: '/jobs/next.json' });
  await expect.poll(() => heard.openRequested.mock.calls).toEqual([['/jobs/next.json']]);
  expect(electron.seen.windows).toHaveLength(1);
});

test('a second instance quits', async () => {
  const { app, seen } = await load({ alreadyRunning: true });
  expect([seen.quit, app.listenerCount('ready')]).toEqual([true, 0]);
});

test('takes its file as a URL too, as a Linux desktop may give it', async () => {
  const electron = await load({ file: 'my job.json', spell: (path) => pathToFileURL(path).href });
  const { host } = await launch(electron);
  expect((await host.start()).document.path).toBe(electron.files.path('my job.json'));
});

test('the page can fetch its font, as a picture export does', async () => {
  const electron = await load();
  const { window } = await launch(electron);
  const font = readdirSync(`${dist}/renderer/assets`).find((name) => name.endsWith('.woff2'));
  expect((await electron.seen.fetch(`${window.url}assets/${font}`)).status).toBe(200);
});

test('a folder can be chosen or made', async () => {
  const electron = await load();
  const { host } = await launch(electron);
  electron.user.paths.push(electron.files.folder);
  expect(await host.pickFile({ mode: 'folder', title: 'Export', extensions: [] })).toBe(
    electron.files.folder,
  );
  expect(electron.seen.dialog.properties).toContain('createDirectory');
});

test('a saved name gets its extension, and replaces no file unasked', async () => {
  const electron = await load();
  const { seen, user, files } = electron;
  const { host } = await launch(electron);
  const save = (typed, extensions = ['tidemark.json', 'json']) => {
    user.paths = typed.map(files.path);
    return host.pickFile({ mode: 'save', title: 'Save', extensions });
  };
  expect(await save(['join.v2'])).toBe(files.path('join.v2.tidemark.json'));
  expect(await save(['join.JSON'])).toBe(files.path('join.JSON'));
  expect(await save(['join.v2'], [])).toBe(files.path('join.v2'));
  expect(seen.messages).toEqual([]);

  const taken = files.write('join.v2.tidemark.json', 'mine');
  expect(await save(['join.v2'])).toBeUndefined();
  expect(await save(['join.v2', 'join.v3'])).toBe(files.path('join.v3.tidemark.json'));
  user.buttons.push('Replace');
  expect(await save(['join.v2'])).toBe(taken);
  expect(seen.messages).toEqual(Array(3).fill(expect.stringContaining('join.v2.tidemark.json')));
});

test.each([
  ['close', ({ window }) => window.close()],
  ['quit', ({ app }) => app.quit()],
  ['reload', ({ window }) => window.webContents.reload()],
])('a %s asks first while the work is in no draft', async (_name, leave) => {
  const electron = await load();
  const { window } = await launch(electron);
  const left = () => window.isDestroyed() || window.loads > 1;
  window.objects = true;
  leave({ ...electron, window });
  expect([electron.seen.messages, left()]).toEqual([[expect.stringContaining('may be lost')], false]);
  electron.user.buttons.push('Leave Anyway');
  leave({ ...electron, window });
  expect(left()).toBe(true);
});

test('a page that dies comes back with its draft, and asks if it dies again at once', async () => {
  const electron = await load({ file: 'job.json' });
  const { window, host } = await launch(electron);
  const { document } = await host.start();
  const edited = { ...document, pipeline: { ...document.pipeline, name: 'Edited' }, unsaved: true };
  await host.keepDraft(edited);
  window.killPage('oom');
  await expect.poll(() => window.loads).toBe(2);
  const revived = loadPage(window).host;
  expect([(await revived.start()).document, electron.seen.messages]).toEqual([edited, []]);
  expect(await revived.run(1, edited.pipeline)).toEqual({ status: 'done' });

  electron.user.buttons.push('Reload', 'Close');
  window.killPage('crashed');
  await expect.poll(() => window.loads).toBe(3);
  window.killPage('launch-failed');
  await expect.poll(window.isDestroyed).toBe(true);
  expect(electron.seen.messages).toHaveLength(2);
});

test('a failed promise, load or preload is shown, each once', () => {
  const { files, inApp } = install();
  const script = `
    import { app, Menu, seen } from 'electron';
    await import(${JSON.stringify(pathToFileURL(inApp('app.asar/dist/main/app.js')))});
    Menu.setApplicationMenu = () => { throw new Error('No menu'); };
    app.emit('ready');
    process.once('beforeExit', () => {
      const page = seen.windows[0].webContents;
      page.emit('did-fail-load', {}, -3, 'ERR_ABORTED');
      page.emit('did-fail-load', {}, -2, 'ERR_FAILED');
      const error = new Error('No bridge');
      for (const _ of [1, 2]) page.emit('preload-error', {}, 'preload.cjs', error);
      console.log(JSON.stringify(seen.errors));
    });`;
  // As in Electron's main process.
  const onlyWarn = '--unhandled-rejections=warn-with-error-code';
  const { stdout } = spawnSync(process.execPath, [onlyWarn, files.write('main.mjs', script)], {
    env: { ...process.env, TIDEMARK_HOME: files.path('home') },
    encoding: 'utf8',
  });
  expect(JSON.parse(stdout)).toEqual(
    ['No menu', 'ERR_FAILED', 'No bridge'].map((text) => expect.stringContaining(text)),
  );
});
