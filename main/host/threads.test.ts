import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { threadId } from 'node:worker_threads';
import { build } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { finish } from '../../shared/base/work';
import { squares } from '../testing/squares';
import { Threads } from './threads';

const folder = mkdtempSync(join(tmpdir(), 'tidemark-threads-'));
const ssr = fileURLToPath(new URL('../testing/squaring-thread.ts', import.meta.url));
const output = { entryFileNames: 'thread.mjs' };
beforeAll(() =>
  build({
    configFile: false,
    logLevel: 'silent',
    build: { ssr, outDir: folder, rolldownOptions: { output } },
  }),
);
afterAll(() => rmSync(folder, { recursive: true }));

function pool(options = {}) {
  const threads = new Threads({ script: join(folder, 'thread.mjs'), most: 1, lastWaits: 0, ...options });
  onTestFinished(() => threads.stop());
  return threads;
}

function task(count, more = {}) {
  const params = { count, asker: threadId, begun: new Int32Array(new SharedArrayBuffer(8)), ...more };
  return { name: 'squares', params, parts: squares(params), helpers: count - 1 };
}

const squaresIn = (results) => results.map(({ square }) => square);

test('threads share the parts, whose results come in order', () => {
  const threads = pool({ most: 3, patience: 60_000 });
  for (const count of [6, 3]) {
    const results = finish(threads.spread(task(count)));
    expect(squaresIn(results)).toEqual([0, 1, 4, 9, 16, 25].slice(0, count));
    expect(results.some(({ isHelper }) => isHelper)).toBe(true);
  }
});

test('the last thread stays out of a brief task', () => {
  const begun = new Int32Array(new SharedArrayBuffer(8)).fill(1);
  const threads = pool({ lastWaits: 60_000 });
  expect(squaresIn(finish(threads.spread(task(3, { begun }))))).toEqual([0, 1, 4]);
  expect(threads.workers.size).toBe(0);
});

test.each(['throws', 'dies'])('the part of a helper that %s is done by the thread that asked', (mishap) => {
  const results = finish(pool({ patience: 50 }).spread(task(4, { mishap })));
  expect(results).toEqual([0, 1, 4, 9].map((square) => ({ square, isHelper: false })));
});

test('a helper that cannot start is not waited for', () => {
  const begun = new Int32Array(new SharedArrayBuffer(8)).fill(1);
  const threads = pool({ script: join(folder, 'missing.mjs'), patience: Infinity });
  expect(squaresIn(finish(threads.spread(task(3, { begun }))))).toEqual([0, 1, 4]);
});

test('the error is that of the first part to fail, whichever thread had it', () => {
  expect(() => finish(pool().spread(task(6, { failing: [1, 2, 4] })))).toThrow(
    new RangeError('Part 1 fails.'),
  );
});

test('a task that is cancelled frees its helper for the next', async () => {
  const threads = pool({ patience: 60_000 });
  const endless = task(3, { mishap: 'runs on' });
  const work = threads.spread(endless);
  work.next();
  await vi.waitUntil(() => Atomics.load(endless.params.begun, 1) > 0, 30_000);
  work.return();
  expect(finish(threads.spread(task(3))).some(({ isHelper }) => isHelper)).toBe(true);
});
