import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Runner } from './runner';

function frailRunner(options = {}) {
  const script = fileURLToPath(new URL('../testing/frail-worker.mjs', import.meta.url));
  const runner = new Runner({ script, progress() {}, heapMegabytes: 48, ...options });
  onTestFinished(() => runner.stop());
  return runner.api;
}

const refused = (cause) => ({ status: 'refused', problems: [{ message: expect.stringMatching(cause) }] });

test.each([
  ['exit', /stopped unexpectedly.* unharmed/],
  ['fault', /fault of Tidemark's own \(Oops\)/],
  ['hoard', /used up its memory/],
])('a worker that dies (%s) gives a refusal, and the next run works', async (name, cause) => {
  const api = frailRunner();
  expect(await api.run(1, { name })).toEqual(refused(cause));
  expect(await api.query(1, 'any')).toBeUndefined();
  expect(await api.run(2, {})).toEqual({ status: 'done' });
  expect(await api.query(2, 'any')).toBe('an answer');
});

test('a worker that never pauses is replaced for the next run', async () => {
  const progress = vi.fn();
  const api = frailRunner({ progress, patience: 100 });
  const stuck = api.run(1, { name: 'hang' });
  await vi.waitUntil(() => progress.mock.calls.length > 0, 30_000);
  expect(await api.run(2, {})).toEqual({ status: 'done' });
  expect(await stuck).toEqual(refused(/stopped responding/));
});
