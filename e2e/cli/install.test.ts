import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { connectTo } from '../../main/testing/client';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { root } from '../../scripts/built.mjs';
import { serving } from './tidemark';

const MINUTES = 60_000;
const NOT_SOURCE = /^(\.git|node_modules|dist|release|test-results|playwright-report)$/;

const LESSONS = readdirSync(`${root}lessons`, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => JSON.parse(readFileSync(`${root}lessons/${name}/lesson.json`, 'utf8')));

/** As in a user's terminal: without what the test runner and the npm around it have set. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(TIDEMARK_|VITEST|NODE_ENV$|npm_config_local_prefix$)/.test(name),
  ),
);

async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

function freshCopy() {
  const files = scratch();
  cpSync(root, files.path('source'), {
    recursive: true,
    filter: (path) => !NOT_SOURCE.test(relative(root, path)),
  });
  return files;
}

/** A fresh copy as a repository, with `git` to run in it. */
async function freshRepository() {
  const files = freshCopy();
  const git = (...args) =>
    run(files.path('source'), 'git', '-c', 'user.name=test', '-c', 'user.email=', ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--no-verify', '--message=Copy');
  return { files, git };
}

// Parquet's reader and SQL's regular expressions are files of their own in the build.
const PARQUET = `${root}cases/imports/typed/orders-polars.parquet`;
const SCRIPT = `CREATE TABLE orders (shop STRING, price DECIMAL(9, 2))
  WITH ('connector' = 'filesystem', 'path' = 'orders', 'format' = 'parquet');
SELECT UPPER(shop) AS shop, price * 2 AS twice FROM orders WHERE REGEXP(shop, '^Z');`;

async function expectInstalls(files, spec, where = 'locally') {
  files.write('user/package.json', {});
  // npm's warning about the prepare script advises this flag, which then reaches the npm within it.
  const global = ['--global', '--prefix', files.path('user'), '--allow-scripts=tidemark'];
  const flags = where === 'globally' ? global : [];
  await run(
    files.path('user'),
    'npm',
    'install',
    ...flags,
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    spec,
  );
  const script = files.path(where === 'globally' ? 'user/bin/tidemark' : 'user/node_modules/.bin/tidemark');
  const printed = await run(files.folder, script, 'run', files.write('job.json', countByCard()), '--json');
  expect(JSON.parse(printed).late).toEqual({ win: 1 });

  files.write('job.sql', SCRIPT);
  const queried = await run(files.folder, script, 'run', 'job.sql', '--table', `orders=${PARQUET}`, '--json');
  expect(JSON.parse(queried).sinks.result.map(({ record }) => record)).toEqual([
    { shop: 'ZÜRICH', twice: 0.6 },
    { shop: 'ZUG', twice: -24.68 },
  ]);

  const { url } = await serving(files, ['serve'], { script });
  const [, bundle] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  const app = await (await fetch(new URL(bundle, url))).text();
  expect(LESSONS).toHaveLength(15);
  expect(LESSONS.filter(({ title }) => !app.includes(title))).toEqual([]);
  const { host } = await connectTo(url);
  expect((await host.run(1, (await host.start()).document.pipeline)).status).toBe('done');
}

// On Windows npm and its installed commands are batch files, which need a shell.
const posix = test.skipIf(process.platform === 'win32');

posix('installs from "npm pack"', { timeout: 10 * MINUTES }, async () => {
  const files = freshCopy();
  symlinkSync(`${root}node_modules`, files.path('source/node_modules'));
  const tarball = (await run(files.path('source'), 'npm', 'pack', '--silent')).trim();
  await expectInstalls(files, files.path(`source/${tarball}`));
});

posix.each(['locally', 'globally'])(
  'installs %s from a git URL',
  { timeout: 10 * MINUTES },
  async (where) => {
    const { files } = await freshRepository();
    await expectInstalls(files, `git+file://${files.path('source')}`, where);
  },
);

test('a clone that asks for CRLF, as on Windows, has the same bytes', async () => {
  const { files, git } = await freshRepository();
  await git('clone', '--config', 'core.autocrlf=true', '.', '../clone');
  const names = (await git('ls-files', '-z')).split('\0').slice(0, -1);
  const differs = (name) => !readFileSync(files.path(`clone/${name}`)).equals(readFileSync(root + name));
  expect(names).toContain('cases/imports/spreadsheet.csv');
  expect(names.filter(differs)).toEqual([]);
});
