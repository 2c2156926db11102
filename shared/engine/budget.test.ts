import { afterEach, describe, expect, test, vi } from 'vitest';
import { attempt, BadInput } from '../base/problem';
import { finish } from '../base/work';
import { inlineLoader } from '../input/inline-loader';
import { fixesFor } from '../insight/fixes';
import { findingsOf } from '../insight/findings';
import { resultOf } from '../insight/result';
import { WINDOW_BUDGET } from '../nodes/window/limits';
import { ENGINES } from '../schema/run-settings';
import { direct, rowsAt } from '../testing/faults';
import { chain, resultFor, rowsSource, runOf, twoSided, windowed } from '../testing/pipelines';
import { refusal } from '../testing/sources';
import { Records } from '../trace/records';
import { BUDGET } from './budget';
import { resumeFlink, stopFlink } from './flink/job';
import { memory } from './memory';
import { prepareRun } from './run';

// The real budgets take minutes and gigabytes to reach, so these tests lower them.
const REAL = [BUDGET, WINDOW_BUDGET, memory].map((limits) => [limits, { ...limits }]);
afterEach(() => REAL.forEach(([limits, real]) => Object.assign(limits, real)));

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
    const problem = refusedOnlyUnder({ records: 1000 }, byKey({ type: 'map', set: { x: '1' } }, { engine }));
    expect(problem.message).toContain('1,000 records');
  });

  test('too large a trace is refused', () => {
    const problem = refusedOnlyUnder({ traceBytes: 2 ** 16 }, byKey({ type: 'union' }, { engine }));
    expect(problem.message).toContain('The trace has passed its budget');
  });

  const day = { window: { kind: 'hopping', size: '1d', slide: '1s' } };

  test('too many rows × windows are refused before the run, with a slide that would do', () => {
    const problem = refusal(() => runOf(windowed(MANY, { window: day, run: { engine } })));
    expect(problem).toMatchObject({ node: 'win', setting: ['window', 'slide'] });
    // 2,000,000,000 / 40,000 is 50,000 windows a row, and a day / 50,000 is 1.728s.
    expect(problem.message).toMatch(
      /40,000 rows in 86,400 windows each make 3,456,000,000 .* at least 1\.728s/,
    );
  });

  const behind = (node, window = day) =>
    chain(
      [
        rowsSource(MANY.map((row) => ({ ...row, ts: row.ts + 1e12, at: row.at + 1e12, one: 1 }))),
        { type: 'watermark', delay: 0 },
        node,
        { type: 'keyBy', field: 'one' },
        { type: 'window', aggregates: [{ fn: 'count', as: 'n' }], ...window },
        { id: 'out', type: 'sink' },
      ],
      { engine },
    );

  test.each([
    [{ type: 'filter', where: 'k % 4 != 0' }, '30,000'],
    [{ type: 'unnest', of: 'ARRAY[1, 2]', as: 'item' }, '80,000'],
  ])('they are refused behind %o too, by their exact number', (node, rows) => {
    expect(refusal(() => runOf(behind(node))).message).toContain(`${rows} rows in 86,400 windows each`);
  });

  test('a filter that leaves few rows is not refused, even if those come first', () => {
    Object.assign(WINDOW_BUDGET, { sharedPlacings: 6000, rehearsedAfter: 60 });
    const minute = { window: { kind: 'hopping', size: '1m', slide: '1s' } };
    const { out } = resultFor(behind({ type: 'filter', where: 'k < 100' }, minute)).sinks;
    expect(out.map(({ record }) => record.n)).toEqual(Array(60).fill(100));
    expect(refusal(() => runOf(behind({ type: 'filter', where: 'k < 101' }, minute))).message).toContain(
      '101 rows',
    );
  });

  test('too many windows are refused before they are opened', () => {
    Object.assign(WINDOW_BUDGET, { windows: 1_000_000, rehearsedAfter: 600 });
    const window = { window: { kind: 'hopping', size: '1m', slide: '1s' } };
    const rows = MANY.map((row) => ({ ...row, ts: row.ts + 1e12 }));
    expect(refusal(() => runOf(windowed(rows, { window, run: { engine } }))).message).toMatch(
      // 60 for each key. A window that ends just after the watermark is not sure to open.
      /at least 2,(400,000|399,960) windows/,
    );
  });

  test('a host that is short of memory gets a refusal', () => {
    memory.shortage = () => 'a heap of 2 GB';
    expect(refusal(() => runOf(byKey({ type: 'dedupe' }, { engine }))).message).toContain('a heap of 2 GB');
  });
});

test('a fix that memory is too short for is not passed over in silence', () => {
  const run = runOf(windowed([...MANY, { ts: 0, at: 50_000, k: 0 }]));
  const late = findingsOf(run).find(({ code }) => code === 'late-records');
  memory.shortage = () => 'a heap of 2 GB';
  expect(refusal(() => finish(fixesFor(run, late, inlineLoader))).message).toContain('a heap of 2 GB');
});

test('a savepoint of too many placings is refused at its node', () => {
  const input = finish(prepareRun(windowed(MANY.slice(0, 100)), inlineLoader));
  const { run, saved } = finish(stopFlink(input, 49));
  BUDGET.savedWrites = 10;
  expect(refusal(() => finish(resumeFlink(input, run, saved)))).toMatchObject({
    node: 'win',
    message: expect.stringContaining('placed in windows 50 times'),
  });
});

describe('a node that fans out', () => {
  const rows = Array.from({ length: 100 }, (_, n) => ({ ts: 1e6 + n, at: 1e6 + n, k: 'a' }));
  const alone = (node, run) =>
    chain(
      [
        rowsSource(rows),
        { type: 'watermark', delay: 0 },
        { type: 'keyBy', field: 'k' },
        node,
        { type: 'sink' },
      ],
      run,
    );
  const joined = (node, run) => twoSided(rows, rows, node, run);

  test.each([
    [{ type: 'join', lower: '-1m', upper: '1m' }, joined],
    [{ type: 'join', lower: '-1m', upper: '1m', dialect: 'sql', kind: 'full' }, joined],
    [{ type: 'regularJoin' }, joined],
    [{ type: 'regularJoin', kind: 'full' }, joined],
    [{ type: 'unnest', of: `ARRAY[${'1, '.repeat(99)}1]`, as: 'item' }, alone],
    [{ type: 'assignWindows', window: { kind: 'hopping', size: '100s', slide: '1s' } }, alone],
  ])('as %o does runs up to the budget, and past it is refused having made few', (node, build) => {
    let engines = 0;
    for (const engine of Object.keys(ENGINES)) {
      Object.assign(BUDGET, REAL[0][1], { workPerCheck: 64 });
      const pipeline = build({ id: 'fan', ...node }, { engine });
      const free = attempt(() => runOf(pipeline));
      if (free instanceof BadInput || free.of(free.node('fan')).sent.length < 10_000) continue;
      engines++;
      const made = free.records.count - free.records.sourceRows;
      BUDGET.records = made;
      expect(resultFor(pipeline).sinks).toEqual(resultOf(free).sinks);
      BUDGET.records = made - 1;
      const make = vi.spyOn(Records.prototype, 'make');
      expect(refusal(() => runOf(pipeline))).toMatchObject({
        node: 'fan',
        message: expect.stringContaining('budget'),
      });
      expect(make.mock.calls.length).toBeLessThan(made / 4);
      make.mockRestore();
    }
    expect(engines).toBeGreaterThan(1);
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
