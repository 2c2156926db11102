import { afterEach, describe, expect, test } from 'vitest';
import { ENGINES } from '../schema/run-settings';
import { direct, rowsAt } from '../testing/faults';
import { chain, resultFor, rowsSource, runOf, windowed } from '../testing/pipelines';
import { refusal } from '../testing/sources';
import { BUDGET } from './budget';

// The real budgets take minutes and gigabytes to reach, so these tests lower them.
const REAL = { ...BUDGET };
afterEach(() => Object.assign(BUDGET, REAL));

/** Enough frames for a run to look at its budget. Each row has a key and an instant of its own. */
const MANY = Array.from({ length: 40_000 }, (_, index) => ({ ts: index, at: index, k: index }));
const byKey = (node, run) =>
  chain([rowsSource(MANY), { type: 'keyBy', field: 'k' }, node, { type: 'sink' }], run);

function refusedOnlyUnder(lowered, pipeline) {
  expect(() => runOf(pipeline)).not.toThrow();
  Object.assign(BUDGET, lowered);
  return refusal(() => runOf(pipeline));
}

describe.each(Object.keys(ENGINES))('on %s', (engine) => {
  test('too much state is refused at the node that holds it', () => {
    const problem = refusedOnlyUnder({ held: 1000 }, byKey({ type: 'dedupe' }, { engine }));
    expect(problem.node).toBe('dedupe');
    expect(problem.message).toMatch(/holds [\d,]+ windows or records at once, and a run may hold 1,000\./);
  });

  test('too many records are refused', () => {
    const problem = refusedOnlyUnder(
      { records: 41_000 },
      byKey({ type: 'map', set: { x: '1' } }, { engine }),
    );
    expect(problem.message).toContain('41,000 records');
  });

  test('too large a trace is refused', () => {
    const problem = refusedOnlyUnder({ traceBytes: 2 ** 16 }, byKey({ type: 'union' }, { engine }));
    expect(problem.message).toContain('The trace has passed its budget');
  });

  test('too many rows × windows are refused before the run, with a slide that would do', () => {
    const window = { window: { kind: 'hopping', size: '1d', slide: '10s' } };
    const problem = refusal(() => runOf(windowed(MANY, { window, run: { engine } })));
    expect(problem).toMatchObject({ node: 'win', setting: ['window', 'slide'] });
    // 100,000,000 / 40,000 is 2,500 windows a row, and a day / 2,500 is 34.56s.
    expect(problem.message).toMatch(/40,000 rows in 8,640 windows each make 345,600,000 .* at least 34\.56s/);
  });
});

test('too many checkpoints are refused at their interval', () => {
  const problem = refusedOnlyUnder({ checkpoints: 5 }, direct(rowsAt(1, 10), {}, { checkpointEvery: '1s' }));
  expect(problem).toMatchObject({
    setting: ['run', 'checkpointEvery'],
    message: expect.stringContaining('more than 5 checkpoints'),
  });
});

test('the barriers of a long silence are counted, but cost nothing', () => {
  Object.assign(BUDGET, { checkpoints: 10 });
  const { metrics } = resultFor(direct(rowsAt(1, 1000), {}, { checkpointEvery: '1s' }));
  // One at each second from 1 to 1,000, and the drain's.
  expect(metrics.checkpoints.completed).toBe(1001);
});

test.each([
  [{ batchRuns: 3 }, 'is 4 runs, and the budget is 3'],
  // The three runs before the last read 1, 2 and 3 rows.
  [{ rereadRows: 5 }, 'rereads 6 rows, and the budget is 5'],
])('a batch over all history is refused past %o', (lowered, words) => {
  const problem = refusedOnlyUnder(
    lowered,
    direct(rowsAt(1, 11, 21, 31), {}, { engine: 'batch', every: '10s' }),
  );
  expect(problem).toMatchObject({
    message: expect.stringContaining(words),
    remedy: { values: ['interval'] },
  });
});

test('a graph past 500 nodes is refused', () => {
  const withUnions = (length) =>
    chain([rowsSource(rowsAt(1)), ...Array.from({ length }, (_, id) => ({ id: `u${id}`, type: 'union' }))]);
  expect(runOf(withUnions(499)).recordsRead).toBe(1);
  expect(refusal(() => runOf(withUnions(500))).message).toMatch(/has 501 nodes .* the most is 500/);
});
