import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { connectTo } from '../../main/testing/client';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { largeCsv, onLargeCsv } from '../browser/large-files';
import { serving, tidemark } from './tidemark';

async function request(url, path, headers = {}) {
  const [response] = await once(get(url, { path, headers }), 'response');
  return response.resume();
}

test('pages need the token, and this host and origin', async () => {
  const { url } = await serving(scratch());
  const { pathname: root, port } = new URL(url);
  const status = async (path, headers?) => (await request(url, path, headers)).statusCode;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  expect(await status(root)).toBe(200);
  expect(await status(root, { host: `localhost:${port}` })).toBe(200);
  expect((await request(url, root.slice(0, -1))).headers.location).toBe(root);
  expect((await request(url, root)).headers['content-security-policy']).toContain("script-src 'self';");

  for (const path of ['/', '/index.html', `/${'0'.repeat(32)}/`]) expect(await status(path)).toBe(403);
  expect(await status(root, { host: `site.example:${port}` })).toBe(403);
  expect(await status(root, { origin: 'http://site.example' })).toBe(403);
  for (const path of ['../main/cli.js', '..%2fmain%2fcli.js', '%', '%00'])
    expect(await status(root + path)).toBe(404);
});

test('the socket needs them too, and outlasts a garbled message', async () => {
  const { url } = await serving(scratch());
  const address = `${url.replace('http', 'ws')}host/a`;
  for (const [target, headers] of [
    [address.replace(/\/[\da-f]{32}/, ''), {}],
    [address, { origin: 'http://site.example' }],
    [address, { origin: 'null' }],
    [address, { host: 'site.example' }],
  ]) {
    await expect(once(new WebSocket(target, { headers }), 'open')).rejects.toThrow('403');
  }
  const { host, socket } = await connectTo(url);
  for (const garbled of ['{', '[null]', '[{"t":1,"m":2},"q","open"]']) socket.send(garbled);
  expect((await host.start()).shell).toBe('browser');
});

test('the next server takes the same port, and its token opens only with the key, for that port and challenge', async () => {
  const files = scratch();
  const bytesAt = async (address) => Buffer.from(await (await fetch(address)).arrayBuffer());
  const first = await serving(files);
  const key = await crypto.subtle.importKey(
    'raw',
    await bytesAt(`${first.url}rejoin-key`),
    'AES-GCM',
    false,
    ['decrypt'],
  );
  await first.stop('SIGKILL');
  const { url } = await serving(files);
  const { origin, port, pathname } = new URL(url);
  expect(origin).toBe(new URL(first.url).origin);
  for (const old of [first.url, `${first.url}rejoin-key`, `${origin}/rejoin-key`])
    expect((await fetch(old)).status).toBe(403);

  const sealed = await bytesAt(`${origin}/rejoin?fresh`);
  const open = (of) =>
    crypto.subtle.decrypt(
      { name: 'AES-GCM', iv: sealed.subarray(0, 12), additionalData: Buffer.from(of) },
      key,
      sealed.subarray(12),
    );
  expect(`${Buffer.from(await open(`${port} fresh`)).toString()}/`).toBe(pathname);
  for (const other of ['1 fresh', `${port} earlier`]) await expect(open(other)).rejects.toThrow();
  expect(new URL((await serving(files)).url).port).not.toBe(port);
});

test('a port in use is bad input', async () => {
  const files = scratch();
  const { port } = new URL((await serving(files)).url);
  expect(tidemark(files, 'serve', '--port', port)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('in use'),
  });
});

test('runs in its worker, and an edit cancels the run before it', async () => {
  const files = scratch();
  const { host } = await connectTo((await serving(files)).url);
  const rows = Array.from({ length: 300_000 }, (_, i) => `${1.7e12 + i},${1.7e12 + i},${i}\n`);
  files.write('data/long.csv', `ts,at,card\n${rows.join('')}`);
  const long = host.run(1, countByCard({ file: 'long.csv' }), files.path('data/job.json'));
  expect((await host.run(2, countByCard())).status).toBe('done');
  expect((await long).status).toBe('cancelled');
  expect(await host.run(3, countByCard({ file: 'gone.csv' }))).toMatchObject({
    status: 'refused',
    problems: [{}],
  });
});

test('answers queries on the last two runs', async () => {
  const { host } = await connectTo((await serving(scratch())).url);
  for (const ticket of [1, 2, 3]) await host.run(ticket, countByCard());
  const answers = await Promise.all([1, 2, 3].map((ticket) => host.query(ticket, 'findings', undefined)));
  expect(answers).toEqual([undefined, expect.any(Array), expect.any(Array)]);
  await expect(host.query(3, 'unheard-of', undefined)).rejects.toThrow('unheard-of');
  expect(await host.query(3, 'overview', undefined)).toBeDefined();
});

test('a run on the first rows of a large file is drawn, and gives no verdict and no export', async () => {
  const files = scratch();
  const { host } = await connectTo((await serving(files)).url);
  const { node, delays } = await host.firstPicture(1, onLargeCsv(files.write('large.csv', largeCsv())), {});
  const lens = { ...delays, width: 800, height: 400 };
  expect((await host.query(1, 'picture', { node, lens, lanes: [] })).dots).toHaveLength(998);
  for (const name of ['findings', 'overview', 'health']) expect(await host.query(1, name)).toBeUndefined();
  expect(await host.job(2, 'exportRows', { run: 1, ticket: 1, sink: 'out', format: 'csv' })).toMatchObject({
    problems: [{ message: expect.stringContaining('The pipeline changed before') }],
  });
});

test('a dropped file is kept only under the token, and from this origin', async () => {
  const files = scratch();
  const { url } = await serving(files);
  const post = (to, headers = {}) => fetch(new URL(to, url), { method: 'POST', body: 'ts\n1\n', headers });
  expect((await post('/upload?name=a.csv')).status).toBe(403);
  expect((await post('upload?name=a.csv', { origin: 'http://site.example' })).status).toBe(403);
  const { value: path } = await (
    await post(`upload?${new URLSearchParams({ name: 'why? a&b.csv' })}`)
  ).json();
  expect(path).toMatch(/uploads.[\da-f]{16}.why_ a&b\.csv$/);
  expect(readFileSync(path, 'utf8')).toBe('ts\n1\n');

  const { host } = await connectTo(url);
  expect((await host.keepUpload('why? a&b.csv', new TextEncoder().encode('ts\n1\n'))).value).toBe(path);

  // Only the newest start of a file stays.
  const headOf = async (name) => (await (await post(`upload?part=head&name=${name}`)).json()).value;
  const heads = [await headOf('a.csv'), await headOf('b.csv')];
  expect(heads.map((head) => existsSync(head))).toEqual([false, true]);
});

test('keeps the run that is shown, however many finish after it', async () => {
  const { host } = await connectTo((await serving(scratch())).url);
  for (const ticket of [1, 2, 3, 4]) await host.run(ticket, countByCard(), undefined, 1);
  const answers = await Promise.all([1, 2, 3, 4].map((ticket) => host.query(ticket, 'overview', undefined)));
  expect(answers.map(Boolean)).toEqual([true, false, false, true]);
});

test('unsaved work and settings survive a kill', async () => {
  const files = scratch();
  const first = await serving(files);
  const { host } = await connectTo(first.url);
  const document = { pipeline: countByCard(), unsaved: true };
  await Promise.all([host.keepDraft(document), host.writeSetting('lessons', { done: ['watermarks'] })]);
  await first.stop('SIGKILL');
  const { host: next } = await connectTo((await serving(files)).url, {}, 'next');
  expect((await next.start()).document).toEqual(document);
  expect(await next.readSetting('lessons')).toEqual({ done: ['watermarks'] });
});

test('a kill during a save leaves a whole file', async () => {
  const files = scratch();
  const path = files.write('work/job.json', countByCard());
  const server = await serving(files, ['serve', path]);
  const { host } = await connectTo(server.url);
  const large = { ...countByCard(), name: 'x'.repeat(2e7) };
  const watcher = watch(files.path('work'));
  void host.save({ pipeline: large, path, unsaved: true }, path);
  await once(watcher, 'change');
  await server.stop('SIGKILL');
  watcher.close();
  expect([countByCard().name.length, large.name.length]).toContain(
    JSON.parse(files.read('work/job.json')).name.length,
  );
});

// prlimit, which stands in for a full disk, is Linux's own.
test.runIf(process.platform === 'linux')(
  'a save that runs out of room leaves the old file whole',
  async () => {
    const files = scratch();
    const path = files.write('work/job.json', countByCard());
    const server = await serving(files, ['serve', path]);
    const { host } = await connectTo(server.url);
    const { document } = await host.start();
    execFileSync('prlimit', ['--pid', String(server.pid), '--fsize=4096']);
    const outcome = await host.save(
      { ...document, pipeline: { ...document.pipeline, name: 'x'.repeat(9000) } },
      path,
    );
    expect(outcome).toMatchObject({
      problems: [{ file: path, message: expect.stringContaining('is as it was') }],
    });
    expect(JSON.parse(files.read('work/job.json'))).toEqual(countByCard());
    expect(readdirSync(files.path('work'))).toEqual(['job.json']);
  },
);
