import { cpSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { createBirpc } from 'birpc';
import { expect, onTestFinished, test, vi } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { dist } from '../../scripts/built.mjs';
import { codec } from '../../shared/protocol/codec';

/** Loads the built main process, laid out as in a packaged app, beside the stand-in. */
async function load({ file = '', alreadyRunning = false } = {}) {
  const files = scratch();
  // Under node_modules, the test runner leaves modules to Node.
  const inApp = (path) => files.path(`node_modules/${path}`);
  cpSync(dist, inApp('app.asar/dist'), { recursive: true });
  cpSync(`${dist}/main`, inApp('app.asar.unpacked/dist/main'), { recursive: true });
  files.write('node_modules/app.asar/dist/main/worker.js', 'throw new Error("Loaded from the archive");');
  files.write('node_modules/electron/package.json', { main: 'index.mjs' });
  cpSync(new URL('stand-in.mjs', import.meta.url), inApp('electron/index.mjs'));
  const electron = await import(inApp('electron/index.mjs'));
  electron.seen.alreadyRunning = alreadyRunning;

  vi.stubEnv('TIDEMARK_HOME', files.path('home'));
  const { argv } = process;
  process.argv = ['tidemark', '--some-flag', ...(file ? [files.write(file, countByCard())] : [])];
  await import(inApp('app.asar/dist/main/app.js')).finally(() => (process.argv = argv));
  return { ...electron, files };
}

/** Lets the app become ready, and runs the built preload for its window, where only `electron` can be required. */
async function launch({ app, seen }) {
  app.emit('ready');
  await vi.waitUntil(() => seen.menu, 20_000);
  const [window] = seen.windows;
  onTestFinished(() => window.emit('closed'));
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
  const response = await seen.fetch(window.url);
  expect(response.headers.get('Content-Security-Policy')).toContain("default-src 'none'");
  expect(await response.text()).toContain('<script');
  expect((await seen.fetch(`${window.url}..%2Fmain%2Fapp.js`)).status).toBe(404);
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
  expect(await host.pickFile({ ...request, mode: 'save' })).toBe(request.near);
  expect(seen.dialog.filters[0].extensions).toEqual(['json']);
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
