import fc from 'fast-check';
import { expect, test } from 'vitest';
import { disorderedRows, hopping, SEEDED, session } from '../../testing/arbitraries';
import { canonical } from '../../testing/cases';
import { crashAt, direct, rowsAt } from '../../testing/faults';
import { resultFor, twoSided, windowed } from '../../testing/pipelines';

const streams = (more) => ({ engine: 'kafka-streams', checkpointEvery: '5s', ...more });
const counts = (pipeline) =>
  resultFor(pipeline).sinks.out.map(({ record }) => [record.windowStart / 1000, record.n]);

// The commit at 5s covers the first row. The crash at 8s comes after the second and the third.
const ROWS = rowsAt(1, 6, 7, 12);
const CRASH = { faults: [crashAt(8, 1)] };

test('at least once, the state keeps what came since the last commit, and those rows count twice', () => {
  expect(counts(windowed(ROWS, { run: streams(CRASH) }))).toEqual([
    [0, 5],
    [10, 1],
  ]);
});

test('exactly once, the state goes back with the offsets', () => {
  const job = windowed(ROWS, { sink: { delivery: 'transactional' }, run: streams(CRASH) });
  expect(counts(job)).toEqual([
    [0, 3],
    [10, 1],
  ]);
  expect(resultFor(job).metrics.recordsRead).toBe(6);
});

test.each([
  [
    'append',
    [
      [1, 1],
      [6, 6],
      [7, 7],
      [9, 6],
      [9, 7],
      [12, 12],
    ],
  ],
  [
    'transactional',
    [
      [5, 1],
      [10, 6],
      [10, 7],
      [12, 12],
    ],
  ],
])('what a reader of a sink that is %s sees', (delivery, rows) => {
  const { out } = resultFor(direct(ROWS, { delivery }, streams(CRASH))).sinks;
  expect(out.map(({ at, record }) => [at / 1000, record.ts / 1000])).toEqual(rows);
});

test('stream time is committed, so a window that had closed stays closed', () => {
  const rows = [...rowsAt(1, 12), { ts: 2000, at: 18_000, k: 'a' }];
  expect(resultFor(windowed(rows, { run: streams({ faults: [crashAt(16, 1)] }) })).late).toEqual({ win: 1 });
});

test("a join's stores are restored, and go on ageing", () => {
  const join = { type: 'join', lower: '-2s', upper: '2s' };
  const job = twoSided(
    rowsAt(1, 20),
    [
      { ts: 2000, at: 10_000, k: 'a' },
      { ts: 3000, at: 21_000, k: 'a' },
    ],
    join,
    streams({ faults: [crashAt(6, 1)] }),
  );
  // The left row of 20s ends the retention of that of 1s, so the right row of 3s finds nothing.
  expect(resultFor(job).sinks.out.map(({ record }) => [record.left.ts, record.right.ts])).toEqual([
    [1000, 2000],
  ]);
});

test('exactly once, no crash changes a result or the count of late rows', () => {
  const crash = fc.record({ at: fc.integer({ min: 9, max: 120 }), down: fc.integer({ min: 0, max: 30 }) });
  const job = fc.record({ shape: fc.oneof(hopping, session), parallelism: fc.integer({ min: 1, max: 3 }) });
  fc.assert(
    fc.property(disorderedRows, job, crash, (drawn, { shape, parallelism }, { at, down }) => {
      const rows = drawn.map((row) => ({ ...row, ts: row.ts + 30_000 }));
      const outcome = (faults) => {
        const run = streams({ parallelism, faults });
        const { sinks, late } = resultFor(
          windowed(rows, { window: { window: shape }, sink: { delivery: 'transactional' }, run }),
        );
        return [sinks.out.map(({ record }) => canonical(record)), late];
      };
      expect(outcome([crashAt(at, down)])).toEqual(outcome([]));
    }),
    SEEDED,
  );
});
