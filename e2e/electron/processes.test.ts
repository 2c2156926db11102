// The built host and the processes under it, each killed in turn. A server is the host that can run here.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectTo } from '../../main/testing/client';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';
import { serving } from '../cli/tidemark';

const SOON = { timeout: 20_000 };

function isAlive(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

/** Waits for them to end. Any that a failed test leaves are killed. */
async function expectEnded(pids) {
  onTestFinished(() => pids.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGKILL')));
  await expect.poll(() => pids.filter(isAlive), SOON).toEqual([]);
}

/** Settings under which every Node process first runs `code`. */
const preloading = (files, code) => ({ NODE_OPTIONS: `--require ${files.write('preload.cjs', code)}` });

async function hosting(files, env = {}) {
  const server = await serving(files, ['serve'], { env: { TMPDIR: files.folder, ...env } });
  const { host } = await connectTo(server.url, { progress() {} });
  expect(await host.run(1, countByCard())).toEqual({ status: 'done' });
  const worker = Number(readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, 'utf8'));
  expect(worker).toBeGreaterThan(0);
  return { server, host, worker };
}

/** A Maven whose test never ends, in a process of its own as Surefire's is. */
function endlessMaven(files) {
  const script = `#!/bin/sh
    [ "$2" = --version ] && echo "Java version: \${JAVA_HOME:-17}" && exit
    sleep 600 &
    echo $$ $! > ${files.path('starting')} && mv ${files.path('starting')} ${files.path('pids')}
    wait`;
  chmodSync(files.write('bin/mvn', script), 0o755);
  return {
    env: { PATH: `${files.path('bin')}:${process.env.PATH}`, JAVA_HOME: '' },
    async started() {
      await vi.waitUntil(() => existsSync(files.path('pids')), SOON);
      return files.read('pids').split(' ').map(Number);
    },
  };
}

// Processes are found through /proc.
describe.runIf(process.platform === 'linux')('the worker', () => {
  test('aborts, and the host still saves and runs', async () => {
    const files = scratch();
    const { host, worker } = await hosting(files);
    process.kill(worker, 'SIGABRT');
    await expect.poll(() => host.query(1, 'overview'), SOON).toBeUndefined();
    const saved = await host.save({ pipeline: countByCard(), unsaved: true }, files.path('job.json'));
    expect([saved.status, (await host.run(2, countByCard())).status]).toEqual(['done', 'done']);
  });

  test('does not outlive a killed host, even in an endless loop', async () => {
    const files = scratch();
    const hang = `process.on('SIGUSR2', () => { require('fs').writeFileSync('hanging', ''); for (;;); })`;
    const { server, worker } = await hosting(files, preloading(files, hang));
    process.kill(worker, 'SIGUSR2');
    await vi.waitUntil(() => existsSync(files.path('hanging')), SOON);
    await server.stop('SIGKILL');
    await expectEnded([worker]);
  });

  test('sends typed arrays with nothing around them', async () => {
    const { host } = await hosting(scratch());
    const events = Array.from({ length: 30_000 }, (_, ts) => ({ ts, at: ts, card: 'A' }));
    await host.run(2, countByCard({ events }));
    const lens = { ...(await host.query(2, 'extent', 'win')).usual, width: 800, height: 400 };
    const { rows } = (await host.query(2, 'picture', { node: 'win', lens })).density;
    expect(rows).toBeInstanceOf(Float32Array);
    expect(rows.some((count) => count > 0)).toBe(true);
    expect(rows.buffer.byteLength).toBe(rows.byteLength);
  });
});

describe.runIf(process.platform === 'linux')('Maven', () => {
  test('ends with all that it started when Verify is cancelled', async () => {
    const files = scratch();
    const maven = endlessMaven(files);
    const { host } = await hosting(files, maven.env);
    const outcome = host.verify(2, countByCard());
    const pids = await maven.started();
    await host.cancel(2);
    await expectEnded(pids);
    expect(await outcome).toEqual({ status: 'cancelled' });
    expect(readdirSync(files.folder).filter((name) => name.startsWith('tidemark-flink-'))).toEqual([]);
  });

  test.each(['worker', 'host'])('ends likewise when the %s is killed', async (victim) => {
    const files = scratch();
    const maven = endlessMaven(files);
    const { server, host, worker } = await hosting(files, maven.env);
    void host.verify(2, countByCard());
    const pids = await maven.started();
    process.kill(victim === 'host' ? server.pid : worker, 'SIGKILL');
    await expectEnded(pids);
  });

  test('ends likewise when "tidemark verify" is interrupted', async () => {
    const files = scratch();
    const maven = endlessMaven(files);
    const env = { ...maven.env, TMPDIR: files.folder };
    const command = spawn(process.execPath, [cli, 'verify', files.write('job.json', countByCard())], { env });
    const pids = await maven.started();
    command.kill('SIGINT');
    await expectEnded(pids);
  });

  test('is ended on Windows by taskkill, as a tree', async () => {
    const files = scratch();
    const maven = endlessMaven(files);
    const taskkill = `#!/bin/sh\necho "$@" > ${files.path('asked')}\nkill $(cat ${files.path('pids')})`;
    chmodSync(files.write('bin/taskkill', taskkill), 0o755);
    const asWindows = `if (/maven-keeper/.test(process.argv[1])) Object.defineProperty(process, 'platform', { value: 'win32' })`;
    const { host } = await hosting(files, {
      ...maven.env,
      ...preloading(files, asWindows),
      comspec: '/bin/sh',
    });
    void host.verify(2, countByCard());
    const pids = await maven.started();
    await host.cancel(2);
    await expectEnded(pids);
    expect(files.read('asked')).toMatch(/^\/pid \d+ \/t \/f\n$/);
  });

  test("is found under Electron by the user's profile, with its JAVA_HOME", async () => {
    const files = scratch();
    endlessMaven(files);
    for (const profile of ['.profile', '.zprofile'])
      files.write(profile, `export PATH=${files.path('bin')}:$PATH JAVA_HOME=11`);
    const fromDock = { PATH: '/usr/bin:/bin', HOME: files.folder };
    const { host } = await hosting(files, {
      ...fromDock,
      ...preloading(files, `if (process.send) process.versions.electron = '45.0.0'`),
    });
    expect((await host.verify(2, countByCard())).problems[0].message).toContain('Maven runs on Java 11.');
  });
});

describe.runIf(process.platform === 'linux')('the host', () => {
  test('reports a failed promise, and goes on', async () => {
    const files = scratch();
    const fail = `process.on('SIGUSR2', () => void Promise.reject(new Error('Unheard')))`;
    const { server, host } = await hosting(files, preloading(files, fail));
    process.kill(server.pid, 'SIGUSR2');
    await expect.poll(server.stderr, SOON).toMatch(/fault of Tidemark's own[^]*Unheard/);
    expect(await host.run(2, countByCard())).toEqual({ status: 'done' });
  });

  test('killed during a save, leaves a file that the next save removes', async () => {
    const files = scratch();
    const path = files.write('work/job.json', countByCard());
    const neverRename = `const fs = require('fs'); const { rename } = fs; fs.rename = (from, to, done) => to.endsWith('job.json') || rename(from, to, done);`;
    const first = await hosting(files, preloading(files, neverRename));
    const watcher = watch(files.path('work'));
    void first.host.save({ pipeline: countByCard(), unsaved: true }, path);
    await once(watcher, 'change');
    watcher.close();
    const { host } = await hosting(files);
    const filesAfterSave = async () => {
      await host.save({ pipeline: countByCard(), unsaved: true }, path);
      return readdirSync(files.path('work')).sort();
    };
    expect(await filesAfterSave()).toEqual([expect.stringMatching(/\.tmp$/), 'job.json']);
    await first.server.stop('SIGKILL');
    expect(await filesAfterSave()).toEqual(['job.json']);
  });
});
