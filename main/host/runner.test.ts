import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Runner } from './runner';

vi.mock('node:os', () => ({ totalmem: () => 64 * 2 ** 30 }));

function frailRunner(options = {}) {
  const script = fileURLToPath(new URL('../testing/frail-worker.mjs', import.meta.url));
  const runner = new Runner({ script, progress() {}, heapMegabytes: 48, ...options });
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => {
    runner.stop();
    logged.mockRestore();
  });
  return runner.api;
}

const refused = (cause) => ({ status: 'refused', problems: [{ message: expect.stringMatching(cause) }] });

test.each([
  ['exit', /stopped unexpectedly.* unharmed/],
  ['fault', /fault of Tidemark's own \(Oops\)/],
  ['rejection', /fault of Tidemark's own \(Unheard\)/],
  ['hoard', /used up its memory/],
  ['gulp', /used up its memory/],
  ['abort', /stopped unexpectedly/],
  ['killed', process.platform === 'win32' ? /stopped unexpectedly/ : /system ended the run/],
])('a worker that dies (%s) gives a refusal, and the next run works', async (name, cause) => {
  const api = frailRunner();
  expect(await api.run(1, { name })).toEqual(refused(cause));
  expect(await api.query(1, 'any')).toBeUndefined();
  expect(await api.run(2, {})).toEqual({ status: 'done' });
  expect(await api.query(2, 'any')).toBe('an answer');
});

test("a fault's stack reaches the host's log", async () => {
  await frailRunner().run(1, { name: 'fault' });
  expect(console.error).toHaveBeenCalledWith(expect.stringMatching(/Oops\s+at .*frail-worker/));
});

test("on a large machine the heap stays within Electron's 4 GB", async () => {
  const api = frailRunner({ heapMegabytes: undefined });
  await api.run(1, {});
  const gigabytes = (await api.query(1, 'heap')) / 2 ** 30;
  expect(gigabytes).toBeGreaterThan(3);
  expect(gigabytes).toBeLessThan(4);
});

test('a worker that never pauses is replaced for the next run', async () => {
  const progress = vi.fn();
  const api = frailRunner({ progress, patience: 100 });
  const stuck = api.run(1, { name: 'hang' });
  await vi.waitUntil(() => progress.mock.calls.length > 0, 30_000);
  expect(await api.run(2, {})).toEqual({ status: 'done' });
  expect(await stuck).toEqual(refused(/stopped responding/));
});
